// Answers to the course's exercises. Each wrong formula tells its exercise's two models apart, as the solution does.
// Each wrong model meets its exercise's spec.

const red = "color[A] = red";
const green = "color[A] = green";
const both = "forall A. forall B.";
const changes = "at (changed(shown))";

export const formulas = {
  "2a": {
    right: [
      `forall A. G !(${green} & X ${green})`,
      `forall A. G (${green} -> !Y ${green})`,
      `forall A. forall B. !F (${green} & X color[A] != red) & G (color[B] = red | X color[B] = red)`,
    ],
    wrong: [
      `forall A. G !(${green} & pressed[A])`,
      `forall A. G (${green} -> F ${red})`,
      `forall A. G (${green} -> X (${red} & X ${red}))`,
      `forall A. X G (${green} -> X ${red})`,
      `forall A. G [0,12] (${green} -> X ${red})`,
      `forall A. G !(${green} & X ${green} & X X ${green})`,
    ],
  },
  "2b": {
    right: [
      `forall A. (${red} U pressed[A]) | G ${red}`,
      `forall A. G (${green} -> O pressed[A])`,
      `forall Run. !(!pressed[Run] U (color[Run] = green & !pressed[Run]))`,
    ],
    wrong: [
      `forall A. X ${red}`,
      `forall A. G (${green} -> Y pressed[A])`,
      `forall A. G !pressed[A] -> G ${red}`,
      `forall A. ${red} W (pressed[A] & ${red})`,
      `forall A. F ${green} -> F pressed[A]`,
    ],
  },
  "2c": {
    right: [
      `forall A. G (pressed[A] & ${red} -> X (pressed[A] | ${green}))`,
      `forall A. G (pressed[A] -> (pressed[A] U ${green}) | G pressed[A])`,
      `forall A. !F (!pressed[A] & ${red} & Y (pressed[A] & ${red}))`,
    ],
    wrong: [
      `forall A. G (pressed[A] -> X (pressed[A] | ${green}))`,
      `forall A. G (pressed[A] -> (G pressed[A] | F ${green}))`,
      `forall A. X (pressed[A] -> (pressed[A] W ${green}))`,
      `forall A. G (pressed[A] -> (pressed[A] W (${green} & !pressed[A])))`,
      `${both} G same(pressed)[A, B] -> G same(color)[A, B]`,
    ],
  },
  "3a": {
    right: [
      `forall A. G (!pressed[A] | F color[A] != red)`,
      `forall A. !F (pressed[A] & G ${red})`,
      `forall A. G (pressed[A] -> (${red} U ${green}))`,
    ],
    wrong: [
      "forall A. G F !pressed[A]",
      `forall A. F pressed[A] -> F ${green}`,
      `forall A. G F pressed[A] -> G F ${green}`,
      `forall A. G (pressed[A] -> (pressed[A] U ${green}))`,
      `forall A. G (pressed[A] -> X F ${green})`,
    ],
  },
  "3b": {
    right: [
      `forall A. G (pressed[A] -> (${green} | X ${green} | X X ${green} | X X X ${green}))`,
      `forall A. !F (pressed[A] & G [0,3] ${red})`,
      `forall A. G (Y Y Y pressed[A] -> O [0,3] ${green})`,
    ],
    wrong: [
      `forall A. G (pressed[A] -> F [0,2] ${green})`,
      `forall A. G (pressed[A] -> F [0,4] ${green})`,
      `forall A. G (pressed[A] -> F [0,30] ${green})`,
      `forall A. G (pressed[A] -> F [1,3] ${green})`,
      "forall A. G (pressed[A] -> F [0,3] !pressed[A])",
    ],
  },
  "5a": {
    right: [
      `${both} G pressed[A] = pressed[B] -> G color[A] = color[B]`,
      `${both} F color[A] != color[B] -> F (pressed[A] xor pressed[B])`,
      `${both} G same(pressed)[B, A] -> G (${green} -> color[B] = green)`,
      `${both} forall C. G same(pressed)[A, B, C] -> G same(color)[A, B, C]`,
    ],
    wrong: [
      `forall A. X ${red}`,
      `${both} X same(color)[A, B]`,
      `${both} same(color)[A, B] W !same(pressed)[A, B]`,
      `${both} G same(pressed)[A, B] -> F G same(color)[A, B]`,
      `${both} G same(pressed)[A, B] -> X G same(color)[A, B]`,
      `forall A. G !pressed[A] -> G ${red}`,
    ],
  },
  "6a": {
    right: [
      `${both} G low_in[A] = low_in[B] -> G low_out[A] = low_out[B]`,
      `${both} G same(low_in)[A, B] -> G low_out[A] <= low_out[B]`,
      `${both} !(G same(low_in)[A, B] & F low_out[A] != low_out[B])`,
    ],
    wrong: [
      `${both} same(low_out)[A, B] W !same(low_in)[A, B]`,
      `${both} G same(low_in)[A, B] -> X X same(low_out)[A, B]`,
      `${both} G same(low_in)[A, B] -> F G same(low_out)[A, B]`,
      `${both} G same(low_in)[A, B] -> G same(low_out, turn)[A, B]`,
      `${both} G (low_in[A] = 0 & low_in[B] = 0) -> G same(low_out)[A, B]`,
      "forall A. G low_in[A] = 0 -> G low_out[A] = 0",
    ],
  },
  "7a": {
    right: [
      `exists A. !G (${green} -> X ${red})`,
      `exists A. F (${green} & Y ${green})`,
      `exists A. exists B. F G [0,1] color[B] = green`,
    ],
    wrong: [
      `exists A. F (${green} & pressed[A])`,
      `exists A. F G ${green}`,
      `exists A. F (${green} & X ${green} & X X ${green})`,
      `exists A. X X (${green} & X ${green})`,
      `forall A. exists B. F (color[B] = green & X color[B] = green & X X color[B] = red)`,
    ],
  },
  "7b": {
    right: [
      "forall A. exists B. G !high_in[B] & G low_out[A] = low_out[B]",
      "forall Sent. exists Other. !F (high_in[Other] | (low_out[Sent] xor low_out[Other]))",
      "forall A. forall C. exists B. G (high_in[B] = FALSE & same(low_out)[B, C])",
    ],
    wrong: [
      "forall A. forall B. exists C. G (same(high_in)[A, C] & same(low_out)[B, C])",
      "forall A. exists B. G (high_in[B] & same(low_out)[A, B])",
      "exists A. G !high_in[A] & X low_out[A] & X X !low_out[A]",
      "forall A. exists B. G !high_in[B] & X G same(low_out)[A, B]",
      "forall A. exists B. G !high_in[B] & G [0,9] same(low_out)[A, B]",
    ],
  },
  "8a": {
    right: [
      `forall A ${changes}. forall B ${changes}. G shown[A] <= shown[B]`,
      `exists A ${changes}. forall B ${changes}. G same(shown)[A, B]`,
      "forall A at (changed(shown + 1)). forall B at (changed(3 - shown)). !F shown[A] != shown[B]",
    ],
    wrong: [
      `${both} F G same(shown)[A, B]`,
      "forall A. G shown[A] != 3",
      `forall A ${changes}. forall B ${changes}. X X same(shown)[A, B]`,
      `forall A ${changes}. forall B ${changes}. G [0,20] same(shown)[A, B]`,
      "forall A at (shown > 1). forall B at (shown > 1). G same(shown)[A, B]",
      `${both} F shown[A] = 2 <-> F shown[B] = 2`,
    ],
  },
};

/** Each answer is a pattern in the exercise's model, and what replaces it. */
const heating = (value) => [/next\(heating\) := .*/s, value];
const jammed = (value) => ["TRUE : jammed;", value];
const room = (value) => ["jobs[alice] + jobs[bob] < SLOTS", value];
const added = (action) => ["ACTION idle", `${action} ACTION idle`];

export const models = {
  "3d": {
    right: [
      ["heating : {FALSE, TRUE};", ""],
      ["heating : {", "heating & !next(open) : {"],
      heating("INVAR !(open & heating)"),
    ],
    wrong: [
      heating("next(heating) := FALSE;"),
      heating("next(heating) := !next(open);"),
      heating("next(open) := FALSE;"),
      heating("next(heating) := open | next(open) ? FALSE : {FALSE, TRUE};"),
      heating("INVAR !(open & heating) JUSTICE open"),
      [/ASSIGN.*/s, "INVAR !(open & heating)"],
    ],
  },
  "4d": {
    right: [
      jammed("TRUE : {idle, jammed};"),
      jammed("state = jammed : {jammed, idle};"),
      [/case.*esac/, "state = idle ? printing : {idle, jammed}"],
    ],
    wrong: [
      jammed("TRUE : idle;"),
      jammed("TRUE : {jammed, printing};"),
      jammed("TRUE : {idle, jammed, printing};"),
      ["{idle, jammed}", "idle"],
      [/SPEC.*/s, ""],
    ],
  },
  "10b": {
    right: [room("jobs[u] = 0"), room("2 * jobs[u] < SLOTS"), room("!(jobs[u] >= 1)")],
    wrong: [
      room("FALSE"),
      room("jobs[u] < SLOTS"),
      room("u = alice & jobs[u] < SLOTS"),
      room("u = bob & jobs[u] = 0"),
      room("jobs[u] = 0 & (u = alice | jobs[alice] = 0)"),
    ],
  },
  "10c": {
    right: [
      added("ACTION cancel(u : user) DO jobs[u] := 0; END"),
      added("ACTION cancel(who : user) WHEN jobs[who] != 0 DO jobs[who] := jobs[who] - jobs[who]; END"),
      added("ACTION cancel(first : boolean) DO if first then jobs[alice] := 0; else jobs[bob] := 0; end; END"),
    ],
    wrong: [
      added(""),
      added("ACTION cancel DO jobs := 0; END"),
      added("ACTION cancel DO jobs[alice] := 0; END"),
      added("ACTION cancel(u : user) WHEN jobs[u] > 0 DO jobs[u] := jobs[u] - 1; END"),
      added("ACTION cancel(u : user) DO jobs[u] := 0; if jobs[bob] = 1 then jobs[bob] := 2; end; END"),
    ],
  },
};
