-- The pipeline with three instructions, as a product by hand. Listing all programs and memories as start states would
-- take days, so rules choose an instruction when it is first fetched, and a word when it is first loaded.
const N : 3;
type Run : 0..1; Reg : 0..1; Word : 0..3; Pc : 0..N; Slot : 0..N - 1;
     Op : enum {unchosen, li, add, load, beqz, halt};
     Machine : record ipc, pc, target : Pc; ir, r, saved : array [Reg] of Word; window : 0..3; wrong : boolean;
                      bus : -1..3; mem : array [Word] of -1..3; end;
var op : array [Slot] of Op; rd, rs : array [Slot] of Reg; imm : array [Slot] of Word; m : array [Run] of Machine;

function op_at(p : Pc) : Op; begin return p < N ? op[p] : halt; end;
function lacks_op(p : Slot) : boolean; begin
  return op[p] = unchosen & exists k : Run do m[k].ipc = p | m[k].pc = p end;
end;
function has_ops() : boolean; begin return forall p : Slot do !lacks_op(p) end; end;
function isa_operand(k : Run) : Word; begin return m[k].ipc < N ? m[k].ir[rs[m[k].ipc]] : 0; end;
function operand(k : Run) : Word; begin return m[k].pc < N ? m[k].r[rs[m[k].pc]] : 0; end;
function isa_address(k : Run) : -1..3; begin return op_at(m[k].ipc) = load ? isa_operand(k) : -1; end;
function is_taken(k : Run) : boolean; begin return op_at(m[k].ipc) = beqz & isa_operand(k) = 0; end;
function squashes(k : Run) : boolean; begin return m[k].window = 1 & m[k].wrong; end;
function issues(k : Run) : boolean; var o : Op; begin
  o := op_at(m[k].pc);
  return !squashes(k) & o != halt & !(m[k].window > 0 & (o = beqz | o = load));
end;
function address(k : Run) : -1..3; begin return issues(k) & op_at(m[k].pc) = load ? operand(k) : -1; end;
function lacks_word(k : Run; a : -1..3) : boolean; begin return a >= 0 & m[k].mem[a] < 0; end;
function has_words(k : Run) : boolean; begin return !lacks_word(k, isa_address(k)) & !lacks_word(k, address(k)); end;
function meets_contract() : boolean; begin
  return m[0].ipc = m[1].ipc & isa_address(0) = isa_address(1) & is_taken(0) = is_taken(1);
end;
function result(k : Run; p : Slot; a, d : Word) : Word; begin
  return op[p] = li ? imm[p] : (op[p] = add ? (a + d) % 4 : m[k].mem[a]);
end;

procedure step(k : Run); var old : Machine; goes, undoes, taken : boolean; a, ia : Word; begin
  old := m[k]; goes := issues(k); undoes := squashes(k); taken := is_taken(k); a := operand(k); ia := isa_operand(k);
  m[k].bus := address(k);
  if old.ipc < N then
    m[k].ipc := taken ? imm[old.ipc] : old.ipc + 1;
    if op[old.ipc] != beqz then m[k].ir[rd[old.ipc]] := result(k, old.ipc, ia, old.ir[rd[old.ipc]]); end;
  end;
  if old.window > 0 then m[k].window := old.window - 1; end;
  if old.window = 1 then m[k].wrong := false; m[k].target := 0; m[k].saved[0] := 0; m[k].saved[1] := 0; end;
  if undoes then m[k].pc := old.target; m[k].r := old.saved;
  elsif goes then
    m[k].pc := old.pc + 1;
    if op[old.pc] = beqz then m[k].window := 3; m[k].wrong := a = 0; m[k].target := imm[old.pc]; m[k].saved := old.r;
    else m[k].r[rd[old.pc]] := result(k, old.pc, a, old.r[rd[old.pc]]); end;
  end;
end;

startstate begin
  clear op; clear rd; clear rs; clear imm; clear m;
end;
ruleset p : Slot; x : Reg do
  ruleset v : Word do
    rule lacks_op(p) ==> begin op[p] := li; rd[p] := x; imm[p] := v; end;
    rule lacks_op(p) ==> begin op[p] := beqz; rs[p] := x; imm[p] := v; end;
  end;
  ruleset y : Reg do
    rule lacks_op(p) ==> begin op[p] := add; rd[p] := x; rs[p] := y; end;
    rule lacks_op(p) ==> begin op[p] := load; rd[p] := x; rs[p] := y; end;
  end;
end;
ruleset k : Run; v : Word do
  rule has_ops() & meets_contract() & !has_words(k) & (k = 0 | has_words(0)) ==> begin
    m[k].mem[lacks_word(k, isa_address(k)) ? isa_address(k) : address(k)] := v;
  end;
end;
rule has_ops() & meets_contract() & has_words(0) & has_words(1) ==> begin step(0); step(1); end;
invariant has_ops() & meets_contract() -> m[0].pc = m[1].pc & m[0].bus = m[1].bus;
