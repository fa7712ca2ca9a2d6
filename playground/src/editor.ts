import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Mark, TextFile } from "./protocol";
import { syntax } from "./syntax";

function diagnosticOf(mark: Mark, text: Text): Diagnostic {
  const line = text.line(Math.min(mark.line, text.lines));
  const characters = [...line.text];
  const offsetOf = (column: number): number => line.from + characters.slice(0, column - 1).join("").length;
  const { severity, message } = mark;
  return { from: offsetOf(mark.column), to: offsetOf(mark.column + mark.length), severity, message };
}

/** Shows one file at a time, and keeps that file's text up to date. */
export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: () => void;
  readonly #labels = new Compartment();
  /** Each file has its own undo history. */
  readonly #states = new WeakMap<TextFile, EditorState>();
  #labelling: Extension = [];
  #file?: TextFile;

  constructor(parent: HTMLElement, onEdit: () => void) {
    // Until a file is shown, typed text would belong to none.
    this.#view = new EditorView({ parent, extensions: EditorView.editable.of(false) });
    this.#onEdit = onEdit;
  }

  show(file: TextFile, isReadOnly: boolean): void {
    if (this.#file) this.#states.set(this.#file, this.#view.state);
    this.#file = file;
    this.#view.setState(this.#states.get(file) ?? this.#stateOf(file, isReadOnly));
    this.#view.dispatch({ effects: this.#labels.reconfigure(this.#labelling) });
  }

  label(name: string, hint: string): void {
    this.#labelling = [EditorView.contentAttributes.of({ "aria-label": name }), placeholder(hint)];
    this.#view.dispatch({ effects: this.#labels.reconfigure(this.#labelling) });
  }

  /** Takes those of the marks that are about its file. */
  mark(marks: Mark[]): void {
    const { state } = this.#view;
    const own = marks.filter((mark) => mark.file === this.#file?.name);
    this.#view.dispatch(
      setDiagnostics(
        state,
        own.map((mark) => diagnosticOf(mark, state.doc)),
      ),
    );
  }

  reveal(mark: Mark): void {
    if (mark.file !== this.#file?.name) return;
    this.#view.dispatch({ selection: { anchor: diagnosticOf(mark, this.#view.state.doc).from }, scrollIntoView: true });
    this.#view.focus();
  }

  #stateOf(file: TextFile, isReadOnly: boolean): EditorState {
    return EditorState.create({
      doc: file.text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        highlightSpecialChars(),
        syntax,
        syntaxHighlighting(classHighlighter),
        // The page takes Ctrl+Enter for a check.
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        EditorView.lineWrapping,
        EditorState.readOnly.of(isReadOnly),
        this.#labels.of([]),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          file.text = update.state.doc.toString();
          this.#onEdit();
        }),
      ],
    });
  }
}
