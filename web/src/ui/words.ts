const SPANS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** The daemon's messages follow "banyan: ". One that begins with a name keeps its spelling. */
export const sentence = (text: string): string =>
  text.replace(/^(a|an|the|this|these|that|there|no|nothing|cannot|give|only|session)\b(?= )/, (word) =>
    word.charAt(0).toUpperCase().concat(word.slice(1)),
  );

export function timeAgo(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const span = SPANS.find(([, length]) => seconds >= length);
  return span ? relative.format(-Math.floor(seconds / span[1]), span[0]) : "now";
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** "12.3k" */
export const abridged = (count: number): string => compact.format(count).replace("K", "k");
