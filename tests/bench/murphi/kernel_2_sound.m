-- The kernel with a cache of two sets, as a product by hand. An access is 0 for none, or else numbers a kind, a set and a tag.
const SETS : 2; SLICE : 4 * SETS + 4;
type Run : 0..1; Way : 0..1; Set : 0..SETS - 1; Access : 0..6 * SETS;
     Line : record tag : 0..2; valid, dirty : boolean; end;
     Machine : record low, flushing : boolean; slice : 0..SLICE; stall : 0..3; work, pad : 0..2 * SETS;
                      lines : array [Set] of array [Way] of Line; lru : array [Set] of Way; end;
var m : array [Run] of Machine;

function listens(k : Run) : boolean; begin return !m[k].flushing & m[k].slice < SLICE & m[k].stall = 0; end;
function ready(k : Run) : boolean; begin return m[k].low & !m[k].flushing & m[k].stall = 0; end;

procedure wipe(k : Run); begin
  for s : Set do
    m[k].lru[s] := 0;
    for w : Way do m[k].lines[s][w].tag := 0; m[k].lines[s][w].valid := false; m[k].lines[s][w].dirty := false; end;
  end;
end;

procedure touch(k : Run; stores : boolean; s : Set; tag : 0..2); var way : Way; hit : boolean; begin
  hit := true;
  if m[k].lines[s][0].valid & m[k].lines[s][0].tag = tag then way := 0;
  elsif m[k].lines[s][1].valid & m[k].lines[s][1].tag = tag then way := 1;
  else way := m[k].lru[s]; hit := false; end;
  if !hit then m[k].stall := m[k].lines[s][way].dirty ? 3 : 2; end;
  m[k].lines[s][way].dirty := stores | hit & m[k].lines[s][way].dirty;
  m[k].lines[s][way].tag := tag; m[k].lines[s][way].valid := true; m[k].lru[s] := 1 - way;
end;

procedure step(k : Run; a : Access); begin
  if m[k].flushing then
    if m[k].work = 0 & m[k].pad = 0 then wipe(k); m[k].flushing := false; m[k].low := !m[k].low; end;
    if m[k].work > 0 then m[k].work := m[k].work - 1; end;
    if m[k].pad > 0 then m[k].pad := m[k].pad - 1; end;
  elsif m[k].slice = SLICE then
    m[k].flushing := true; m[k].slice := 0; m[k].stall := 0; m[k].pad := 2 * SETS;
    for s : Set do for w : Way do if m[k].lines[s][w].dirty then m[k].work := m[k].work + 1; end; end; end;
  else
    m[k].slice := m[k].slice + 1;
    if m[k].stall > 0 then m[k].stall := m[k].stall - 1;
    elsif a > 0 then touch(k, (a - 1) % 2 = 1, (a - 1) / 6, (a - 1) / 2 % 3); end;
  end;
end;

startstate begin
  for k : Run do
    wipe(k); m[k].low := false; m[k].flushing := false; m[k].slice := 0; m[k].stall := 0; m[k].work := 0; m[k].pad := 0;
  end;
end;
ruleset a : Access do
  rule m[0].low & m[1].low & (a = 0 | listens(0) | listens(1)) ==> begin step(0, a); step(1, a); end;
  ruleset b : Access do
    rule !(m[0].low & m[1].low) & (a = 0 | listens(0)) & (b = 0 | listens(1)) ==> begin step(0, a); step(1, b); end;
  end;
end;
invariant ready(0) = ready(1);
