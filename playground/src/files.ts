import { button, download, element, part } from "./dom";
import { Editor } from "./editor";
import type { Entry } from "./menu";
import type { Place } from "./place";
import type { DeadEnds, Mark, TextFile } from "./protocol";
import { translated } from "./translation";
import { words } from "./words";
import { mostFileBytes, mostModels, type Work, workOf } from "./work";

/** The two editors, with a tab for each model, and the buttons that open and save files. */
export class Files {
  work: Work = workOf([{ name: "model.smv", text: "" }]);
  /** The example or exercise that the files belong to. */
  entry?: Entry;
  /** Counts the edits. */
  revision = 0;
  #shown = 0;
  /** The texts that the example or the link came with. */
  #originalTexts: string[] = [];
  #marks: Mark[] = [];
  readonly #modelEditor: Editor;
  readonly #specEditor: Editor;
  readonly #onEdit: () => void;
  readonly #notify: (sentence: string) => void;

  constructor(onEdit: () => void, notify: (sentence: string) => void) {
    this.#onEdit = () => {
      this.revision++;
      onEdit();
    };
    this.#notify = notify;
    this.#modelEditor = new Editor(part("model-editor"), this.#onEdit);
    this.#specEditor = new Editor(part("spec-editor"), this.#onEdit);
    part("open-model").onclick = () => this.#open(this.shownModel);
    part("open-spec").onclick = () => this.#open(this.work.spec);
    part("save-model").onclick = () => download(this.shownModel.name, this.shownModel.text);
    part("save-spec").onclick = () => download(this.work.spec.name, this.work.spec.text);
    part("dead-ends").onchange = () => {
      this.work.deadEnds = part<HTMLSelectElement>("dead-ends").value as DeadEnds;
      this.#onEdit();
    };
    part("add-model").onclick = () => {
      this.#showModel(this.work.models.push({ name: this.#unusedName("model.smv"), text: "" }) - 1);
      this.#onEdit();
    };
    part("remove-model").onclick = () => {
      if (this.shownModel.text !== "" && !confirm(words.reallyRemove(this.shownModel.name))) return;
      this.work.models.splice(this.#shown, 1);
      this.#showModel(0);
      this.#onEdit();
    };
  }

  get shownModel(): TextFile {
    return this.work.models[this.#shown] ?? this.work.models[0];
  }

  /** The models are then fixed, and each is checked by itself. */
  get #asksForFormula(): boolean {
    return this.entry?.exercise?.kind === "formula";
  }

  /** The spec is then fixed. */
  get #asksForModel(): boolean {
    return this.entry?.exercise?.kind === "mend";
  }

  has(name: string): boolean {
    return [...this.work.models, this.work.spec].some((file) => file.name === name);
  }

  /** Those that a request is about. */
  get models(): TextFile[] {
    return this.#asksForFormula ? [this.shownModel] : this.work.models;
  }

  show(work: Work, { original, entry }: Place): void {
    this.work = work;
    this.entry = entry;
    this.#originalTexts = [...original.models, original.spec].map((file) => file.text);
    this.#marks = [];
    part<HTMLSelectElement>("dead-ends").value = work.deadEnds;
    this.#specEditor.show(work.spec, this.#asksForModel);
    this.#showModel(0);
  }

  mark(marks: Mark[]): void {
    this.#marks = marks.map((mark) => ({ ...mark, message: translated(mark.message) }));
    this.#modelEditor.mark(this.#marks);
    this.#specEditor.mark(this.#marks);
  }

  reveal(mark: Mark): void {
    const index = this.work.models.findIndex((model) => model.name === mark.file);
    if (index >= 0) this.#showModel(index);
    (index >= 0 ? this.#modelEditor : this.#specEditor).reveal(mark);
  }

  label(): void {
    const { models, spec } = this.work;
    const roles = this.#asksForFormula ? [words.good, words.bad] : [];
    const tabOf = ({ name }: TextFile, index: number): HTMLElement =>
      button(roles[index] ? `${name} (${roles[index]})` : name, () => this.#showModel(index), index === this.#shown);
    part("model-tabs").replaceChildren(...models.map(tabOf));
    part("spec-name").textContent = spec.name;
    part("open-model").hidden = this.#asksForFormula;
    part("open-spec").hidden = this.#asksForModel;
    part("spec").hidden = this.#asksForModel && spec.text === "";
    part("add-model").hidden = this.#asksForFormula || this.#asksForModel || models.length >= mostModels;
    part("remove-model").hidden = this.#asksForFormula || models.length === 1;
    this.#modelEditor.label(words.model, words.modelHint);
    this.#specEditor.label(words.spec, this.#asksForFormula ? words.exerciseHint : words.specHint);
  }

  #showModel(index: number): void {
    this.#shown = index;
    this.#modelEditor.show(this.shownModel, this.#asksForFormula);
    this.#modelEditor.mark(this.#marks);
    this.label();
  }

  /** A mark finds its file by name. */
  #unusedName(wanted: string, owner?: TextFile): string {
    const others = [...this.work.models, this.work.spec].filter((file) => file !== owner).map((file) => file.name);
    let name = wanted;
    for (let number = 2; others.includes(name); number++) name = wanted.replace(/(\.\w+)?$/, `_${number}$1`);
    return name;
  }

  #open(target: TextFile): void {
    const picker = element("input", { type: "file" });
    picker.onchange = async () => {
      const file = picker.files?.[0];
      if (!file) return;
      if (file.size > mostFileBytes) return this.#notify(words.tooLarge(file.name, mostFileBytes >> 20));
      this.#replace(target, file.name, (await file.text()).replace(/\r\n?/g, "\n"));
    };
    picker.click();
  }

  /** The new file is a new object with its own undo history, so undo cannot put the old text under the new name. */
  #replace(target: TextFile, name: string, text: string): void {
    const index = this.work.models.indexOf(target);
    // The user may have removed the target, or left the example, while the file was chosen and read.
    if (index < 0 && target !== this.work.spec) return;
    const losesEdits = !["", text, ...this.#originalTexts].includes(target.text);
    if (losesEdits && !confirm(words.reallyReplace(target.name, name))) return;
    const opened = { name: this.#unusedName(name, target), text };
    // The example's spec is about the example's model, and would otherwise be checked against a stranger.
    const dropsSpec =
      index >= 0 &&
      this.work.models.length === 1 &&
      !this.#asksForModel &&
      this.work.spec.text === this.entry?.spec?.text &&
      name !== this.entry.models[0].name;
    if (index < 0 || dropsSpec) {
      this.work.spec = dropsSpec ? { name: this.#unusedName("spec.hq"), text: "" } : opened;
      this.#specEditor.show(this.work.spec, false);
    }
    if (index >= 0) this.work.models[index] = opened;
    this.#showModel(index >= 0 ? index : this.#shown);
    this.#onEdit();
    const notices = [dropsSpec ? words.specDropped : "", text.includes("\uFFFD") ? words.notUtf8(name) : ""];
    this.#notify(notices.join(" ").trim());
  }
}
