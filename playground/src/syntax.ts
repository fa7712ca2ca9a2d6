import { StreamLanguage, type StringStream } from "@codemirror/language";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const keywords = words(`MODULE VAR IVAR FROZENVAR DEFINE CONSTANTS ASSIGN INIT INVAR TRANS FAIRNESS JUSTICE COMPASSION
  SPEC CTLSPEC LTLSPEC INVARSPEC COMPUTE NAME MIN MAX ISA init next case esac process array of in union mod xor xnor self
  forall exists Forall Exists property at same changed secret PARAMETER TYPE ACTION WHEN DO END HYPERSPEC`);
/** These are favourite names too, so each is a keyword only before what its pattern matches. */
const keywordsBefore = new Map<string, RegExp>([
  ["if", /^\s+[\w"(!-]/],
  ["elsif", /^\s+[\w"(!-]/],
  ["for", /^\s+\w+\s+in\b/],
  ["define", /^\s+\w+\s*(\(|:=)/],
  ["record", /^\s*($|--|\w+\s*:)/],
  ["then", /^(\s*($|--)|\s+[A-Za-z_"])/],
  ["else", /^(\s*($|--)|\s+[A-Za-z_"])/],
  ["do", /^(\s*($|--)|\s+[A-Za-z_"])/],
  ["end", /^\s*($|--|;)/],
  ["count", /^\(/],
  ["sum", /^\(/],
  ["enabled", /^\(/],
]);
const types = words("boolean word signed unsigned");
const temporal = /^(?:[XGFUWRVYZHOST]|[AE]B?[XFG]|BU)$/;

interface State {
  /** What ends the comment that is open. */
  closer?: string;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.match("/--")) state.closer = "--/";
  else if (stream.match("/*")) state.closer = "*/";
  if (state.closer) {
    if (stream.skipTo(state.closer) && stream.match(state.closer)) state.closer = undefined;
    else stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^(--|\/\/).*/)) return "comment";
  if (stream.match(/^"[^"]*"/)) return "string";
  if (stream.match(/^\d\w*/) || stream.match(/^(TRUE|FALSE)\b/)) return "number";
  if (stream.match(/^\[\s*[A-Z]\w*(\s*,\s*[A-Z]\w*)*\s*\]/)) return "labelName";
  if (!stream.match(/^[A-Za-z_][\w$#]*/)) {
    stream.next();
    return null;
  }
  const word = stream.current();
  // `secret` is also a favourite name, and a keyword only where it starts a declaration.
  if (word === "secret" && (stream.column() > 0 || !stream.match(/^\s+[\w"]/, false))) return null;
  const follower = keywordsBefore.get(word);
  if (keywords.has(word) || (follower && stream.match(follower, false))) return "keyword";
  if (types.has(word)) return "typeName";
  return temporal.test(word) ? "atom" : null;
}

/** Colours SMV and specs alike. Only the core knows what is valid. */
export const syntax = StreamLanguage.define<State>({
  startState: () => ({}),
  token,
  languageData: { commentTokens: { line: "--" } },
});
