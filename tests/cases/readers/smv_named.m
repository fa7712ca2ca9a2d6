MODULE main
VAR x : boolean;
INVARSPEC x
