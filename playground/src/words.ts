import type { Language } from "./menu";
import { recall, remember } from "./storage";

const en = {
  otherLanguage: "日本語",
  course: "Course",
  manual: "Manual",
  licences: "Licences",
  examples: "Examples and exercises",
  ownFiles: "My own files",
  fromLink: "From a link",
  readChapter: "Read:",
  model: "Model",
  spec: "Spec",
  modelHint: "A model in SMV, starting with MODULE main",
  specHint: "A formula, such as: forall A. G (…). Without one, the model's own specs are checked.",
  exerciseHint: "Write your formula here",
  open: "Open",
  save: "Save",
  addModel: "Add a model",
  removeModel: "Remove",
  reallyRemove: (name: string) => `Remove ${name}? Its text here will be lost.`,
  reallyReplace: (old: string, opened: string) =>
    `Open ${opened} in place of ${old}? The text that is here now will be lost.`,
  check: "Check",
  stop: "Stop",
  lint: "Lint",
  simulate: "Simulate",
  copyLink: "Copy link",
  reset: "Undo all my changes",
  reallyReset: "Go back to the original text? Your changes here will be lost.",
  deadEnds: "Dead ends",
  compare: "compare both readings",
  ignore: "ignore",
  stutter: "stutter",
  result: "Result",
  welcome: "Press Check, or Ctrl+Enter. Everything runs in this tab, and nothing is sent anywhere.",
  savePage: "Save this page",
  showPlace: "Show the place",
  working: "Working…",
  progress: (title: string, seconds: number, depth: number, states: string) =>
    `Checking ${title}: ${seconds} s, depth ${depth}, ${states} states`,
  outdated: "The text has changed since this result.",
  input: "The input has an error.",
  memory: "unknown: the memory that this tab may use ran out.",
  stopped: "unknown: you stopped it.",
  crash: "unknown: the checker could not go on in this browser. Input that is nested very deeply can cause that.",
  undecided: (count: number) => `Not decided: ${count}`,
  linkCopied: "The link is copied. It carries the model and the spec.",
  linkToCopy: "Copy this link. It carries the model and the spec.",
  badLink: "This link is damaged, cut short or too large, so it was not opened.",
  unknownExample: "This link names an example that the playground does not have.",
  storageRefused:
    "Your edits are not stored: this browser's storage is full or turned off. Save them as files before you close this tab.",
  storageChanged:
    "Another tab has changed the stored version of this work. Nothing in this tab is stored until you choose a version. To keep both, use Save or Copy link first.",
  storageUnreadable:
    "The stored version of this work is damaged, or comes from a newer playground. Nothing in this tab is stored until you replace it.",
  loadStored: "Load the stored version",
  reallyLoadStored: "Load the stored version? The text in this tab will be lost.",
  overwriteStored: "Store this tab's version",
  reallyOverwriteStored: "Store this tab's version? The version that is stored now will be lost.",
  saveStored: "Save the stored version as a file",
  setAside: "Your edits to these are not stored, and will be lost when you close this tab:",
  tooLarge: (name: string, megabytes: number) => `${name} was not opened: it is larger than ${megabytes} MB.`,
  notUtf8: (name: string) => `${name} is not in UTF-8, so some of its characters were replaced by \uFFFD.`,
  good: "must hold",
  bad: "must be violated",
  writeFormula: "Write a formula first.",
  separates: "Well done: your formula holds on the good model, and the bad one violates it.",
  tooStrong: "Not yet: the good model violates your formula too. It asks for too much.",
  tooWeak: "Not yet: your formula holds on the bad model too. It asks for too little.",
  backwards: "Not yet: the good model violates your formula, and it holds on the bad one.",
  cannotTell: "The checker could not decide your formula on both models.",
  follow: "Follow",
  modelAlone: "the model alone",
  random: "Random step",
  back: "Back",
  restart: "Start again",
  narrow: "Narrow the list, as in x=3",
  choose: (turn: string) => `Choose a step (${turn})`,
  more: "… and more",
  deadEnd: "None: this is a dead end.",
  noneFits: "None with these values.",
};

const ja: typeof en = {
  otherLanguage: "English",
  course: "講座",
  manual: "マニュアル（英語）",
  licences: "ライセンス",
  examples: "例と演習",
  ownFiles: "自分のファイル",
  fromLink: "リンクから",
  readChapter: "解説：",
  model: "モデル",
  spec: "仕様",
  modelHint: "MODULE main で始まる SMV のモデル",
  specHint: "forall A. G (…) のような式。空欄なら、モデル自身の仕様を検査します。",
  exerciseHint: "ここに式を書いてください",
  open: "開く",
  save: "保存",
  addModel: "モデルを追加",
  removeModel: "削除",
  reallyRemove: (name) => `${name} を削除しますか。ここにあるテキストは失われます。`,
  reallyReplace: (old, opened) => `${old} の代わりに ${opened} を開きますか。いまここにあるテキストは失われます。`,
  check: "検査",
  stop: "停止",
  lint: "リント",
  simulate: "シミュレーション",
  copyLink: "リンクをコピー",
  reset: "変更をすべて取り消す",
  reallyReset: "元のテキストに戻しますか。ここでの変更は失われます。",
  deadEnds: "行き止まり",
  compare: "両方の解釈を比べる",
  ignore: "無視する (ignore)",
  stutter: "最後の状態を繰り返す (stutter)",
  result: "結果",
  welcome: "「検査」か Ctrl+Enter を押してください。すべてこのタブの中で動き、どこにも送信されません。",
  savePage: "このページを保存",
  showPlace: "場所を表示",
  working: "実行中…",
  progress: (title, seconds, depth, states) => `${title} を検査中：${seconds} 秒、深さ ${depth}、${states} 状態`,
  outdated: "この結果のあとでテキストが変更されています。",
  input: "入力に誤りがあります。",
  memory: "unknown（不明）：このタブで使えるメモリが尽きました。",
  stopped: "unknown（不明）：停止しました。",
  crash: "unknown（不明）：このブラウザでは検査を続けられませんでした。入れ子が非常に深い入力で起こることがあります。",
  undecided: (count) => `未判定：${count} 件`,
  linkCopied: "リンクをコピーしました。モデルと仕様が含まれています。",
  linkToCopy: "このリンクをコピーしてください。モデルと仕様が含まれています。",
  badLink: "このリンクは壊れているか、途中で切れているか、大きすぎるため、開けませんでした。",
  unknownExample: "このリンクが指す例は、このプレイグラウンドにはありません。",
  storageRefused:
    "ブラウザの記憶領域がいっぱいか無効になっているため、編集内容を記憶できません。このタブを閉じる前に、ファイルとして保存してください。",
  storageChanged:
    "ブラウザに記憶されている内容が、別のタブで変更されました。どちらを使うか選ぶまで、このタブの内容は記憶されません。両方を残すには、先に「保存」か「リンクをコピー」を使ってください。",
  storageUnreadable:
    "ブラウザに記憶されている内容は、壊れているか、より新しいプレイグラウンドのものであるため、読み込めません。上書きするまで、このタブの内容は記憶されません。",
  loadStored: "記憶されている内容を読み込む",
  reallyLoadStored: "記憶されている内容を読み込みますか。このタブのテキストは失われます。",
  overwriteStored: "このタブの内容で上書きする",
  reallyOverwriteStored: "このタブの内容で上書きしますか。いま記憶されている内容は失われます。",
  saveStored: "記憶されている内容をファイルに保存",
  setAside: "次の項目の編集内容は記憶されておらず、このタブを閉じると失われます：",
  tooLarge: (name, megabytes) => `${name} は ${megabytes} MB を超えるため、開けませんでした。`,
  notUtf8: (name) => `${name} は UTF-8 ではないため、一部の文字を \uFFFD に置き換えました。`,
  good: "成り立つべき",
  bad: "違反すべき",
  writeFormula: "先に式を書いてください。",
  separates: "正解です。式は正しいモデルで成り立ち、欠陥のあるモデルでは違反になります。",
  tooStrong: "まだです。正しいモデルでも違反になります。式の要求が強すぎます。",
  tooWeak: "まだです。欠陥のあるモデルでも成り立ちます。式の要求が弱すぎます。",
  backwards: "まだです。正しいモデルで違反になり、欠陥のあるモデルで成り立っています。",
  cannotTell: "両方のモデルについて判定することはできませんでした。",
  follow: "対象",
  modelAlone: "モデルのみ",
  random: "ランダムに 1 ステップ",
  back: "戻る",
  restart: "最初から",
  narrow: "x=3 のように絞り込む",
  choose: (turn) => `ステップを選んでください (${turn})`,
  more: "… ほかにもあります",
  deadEnd: "ありません。ここは行き止まりです。",
  noneFits: "この値に合うものはありません。",
};

/** Those that take no argument. */
export type Phrase = { [Key in keyof typeof en]: (typeof en)[Key] extends string ? Key : never }[keyof typeof en];

export let language: Language = (recall("language") ?? navigator.language).startsWith("ja") ? "ja" : "en";
export let words = { en, ja }[language];

export function speak(chosen: Language): void {
  language = chosen;
  words = { en, ja }[chosen];
  remember("language", chosen);
}

/** An element that says a phrase, in whichever language is chosen then or later. */
export function saying<Kind extends HTMLElement>(target: Kind, phrase: Phrase): Kind {
  target.dataset.says = phrase;
  target.textContent = words[phrase];
  return target;
}

export function translatePage(): void {
  document.documentElement.lang = language;
  for (const target of document.querySelectorAll<HTMLElement>("[data-says]"))
    saying(target, target.dataset.says as Phrase);
}
