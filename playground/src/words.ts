import type { Finding } from "./judging";
import type { Language } from "./menu";
import type { Failure } from "./protocol";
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
  specHint: "A formula, such as: forall A. G (…). Specs in the model are checked too.",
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
  failures: {
    input: "The input has an error.",
    fault: "The model or the spec can reach a fault.",
    memory: "unknown: the memory that this tab may use ran out.",
    stopped: "unknown: you stopped it.",
    crash: "unknown: the checker could not go on in this browser. Input that is nested very deeply can cause that.",
    download:
      "The checker could not be downloaded, so your files were not looked at. Check the connection, and try again.",
  } satisfies Record<Failure["kind"], string>,
  undecidedCount: (count: number) => `Not decided: ${count}`,
  nothingAsked: "The model has no error. There is no formula to check yet: write one under Spec, or press Simulate.",
  onlyToRead: "This Verilog is here to be read. The hypersafe program can check it, but the playground cannot.",
  openTwin: "Open the same circuit in SMV",
  showGraphs: "Show the graphs",
  specDropped: "The example's spec was removed, since it is about another model.",
  editedLink: "This is not the link as it was sent, but with your earlier edits. “Undo all my changes” removes them.",
  editedExample: "This has your earlier edits. “Undo all my changes” removes them.",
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
  hint: "Hint",
  solution: "Solution",
  solved: "✓ Solved",
  chooseAnswer: "Choose your answer to the exercise. Simulate and Check let you try things out first.",
  right: "Well done",
  wrong: "Not yet",
  notJudged: "Not judged",
  resultOn: (name: string) => `Show the result on ${name}`,
  /** Each is given the names of the exercise's models. */
  findings: {
    noFormula: () => "Write a formula first.",
    equivalent: (first, second) =>
      `Your formula means just what was asked. It holds on ${first}, and ${second} violates it, as it should.`,
    alike: (first, second) =>
      `Your formula agrees with the solution on over 2,000 sets of runs. It holds on ${first}, and ${second} violates it, as it should.`,
    violatedOnFirst: (first) => `Your formula must hold on ${first}, but is violated there. It asks for too much.`,
    holdsOnSecond: (_, second) => `${second} must violate your formula, but meets it. It asks for too little.`,
    allowsMore: () =>
      "Your formula tells the two models apart, but does not say what was asked. A system with just the runs below breaks the requirement, and yet your formula holds on it.",
    allowsLess: () =>
      "Your formula tells the two models apart, but does not say what was asked. A system with just the runs below meets the requirement, and yet it violates your formula.",
    undecided: () => "The checker could not compare your answer with the solution. Try a plainer one.",
    unsupported: () => "Write a single formula with at most four quantifiers, and only with what the course has shown.",
    mended: (first) => `${first} now has just the runs that were asked for.`,
    notMended: (first) => `The requirement does not hold on ${first} yet.`,
    addsRun: (first) => `${first} has the run below, which the exercise does not allow.`,
    losesRun: (first) => `${first} lacks the run below, which the exercise asks for.`,
  } as Record<Finding, (first: string, second: string) => string>,
  follow: "Follow",
  modelAlone: (name: string) => `${name} alone`,
  stepFaults: "The next step can fault. The run so far is above.",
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
  specHint: "forall A. G (…) のような式。モデルの中の仕様も検査されます。",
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
  failures: {
    input: "入力に誤りがあります。",
    fault: "モデルか仕様が、実行時エラーに到達します。",
    memory: "unknown（不明）：このタブで使えるメモリが尽きました。",
    stopped: "unknown（不明）：停止しました。",
    crash:
      "unknown（不明）：このブラウザでは検査を続けられませんでした。入れ子が非常に深い入力で起こることがあります。",
    download:
      "検査器をダウンロードできなかったため、ファイルは調べていません。接続を確かめて、もう一度試してください。",
  },
  undecidedCount: (count) => `未判定：${count} 件`,
  nothingAsked:
    "モデルに誤りはありません。検査する式がまだないので、「仕様」に書くか、「シミュレーション」を押してください。",
  onlyToRead: "この Verilog は閲覧用です。hypersafe のプログラムでは検査できますが、プレイグラウンドではできません。",
  openTwin: "同じ回路の SMV 版を開く",
  showGraphs: "グラフを表示",
  specDropped: "例の仕様は別のモデルについてのものなので、取り除きました。",
  editedLink: "送られたリンクそのままではなく、以前の編集が反映されています。「変更をすべて取り消す」で元に戻せます。",
  editedExample: "以前の編集が反映されています。「変更をすべて取り消す」で元に戻せます。",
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
  hint: "ヒント",
  solution: "解答",
  solved: "✓ 正解済み",
  chooseAnswer: "演習の答えを選んでください。先に「シミュレーション」や「検査」で試すこともできます。",
  right: "正解です",
  wrong: "まだです",
  notJudged: "採点できません",
  resultOn: (name) => `${name} での結果を表示`,
  findings: {
    noFormula: () => "先に式を書いてください。",
    equivalent: (first, second) =>
      `式は、問われたとおりの意味です。期待どおり、${first} で成り立ち、${second} では違反になります。`,
    alike: (first, second) =>
      `式は、2,000 を超える実行の集合で解答と一致しました。期待どおり、${first} で成り立ち、${second} では違反になります。`,
    violatedOnFirst: (first) => `${first} で成り立つはずですが、違反になります。式の要求が強すぎます。`,
    holdsOnSecond: (_, second) => `${second} では違反になるはずですが、成り立ちます。式の要求が弱すぎます。`,
    allowsMore: () =>
      "式は 2 つのモデルを区別しますが、問われた意味とは異なります。下の実行だけを持つシステムは要求を破っているのに、式は成り立ってしまいます。",
    allowsLess: () =>
      "式は 2 つのモデルを区別しますが、問われた意味とは異なります。下の実行だけを持つシステムは要求を満たしているのに、式には違反してしまいます。",
    undecided: () => "答えを解答と比べることができませんでした。もっと簡単な書き方を試してください。",
    unsupported: () => "講座に出てきた書き方だけを使い、限量子が 4 個以下の式を 1 つ書いてください。",
    mended: (first) => `${first} の実行は、求められたものとちょうど一致します。`,
    notMended: (first) => `${first} では、要求がまだ成り立ちません。`,
    addsRun: (first) => `${first} には、この演習が許していない下の実行があります。`,
    losesRun: (first) => `${first} には、この演習が求めている下の実行がありません。`,
  },
  follow: "対象",
  modelAlone: (name) => `${name} のみ`,
  stepFaults: "次のステップで実行時エラーが起こりえます。ここまでの実行は上のとおりです。",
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
