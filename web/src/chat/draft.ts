// The prompt that is being written. Its images are too large for the browser's storage, and last until a reload.
import type { PromptImage } from "../daemon/operations";
import { createStore } from "../ui/store";
import { keep, kept, useKept } from "./kept";

/** Without `data`, which is base64, it is one that the session has stored. */
export interface Attachment extends PromptImage {
  data?: string;
}

export interface Draft {
  text: string;
  /** Given when it is first sent, so that the daemon takes it once however often that is tried. */
  key: string;
  /** It was sent when this was the transcript's last prompt, and the daemon has not answered. */
  sentAfter: number;
}

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const MOST_IMAGES = 20;
const MOST_MEGABYTES = 20;

const attached = createStore<Record<string, Attachment[] | undefined>>({});

export function useDraft(place: string): [Partial<Draft>, (change: Partial<Draft>) => void, Attachment[]] {
  return [...useKept<Draft>(`draft.${place}`), attached.useValue()[place] ?? []];
}

export const keptDraft = (place: string): Partial<Draft> => kept<Draft>(`draft.${place}`);

export function changeImages(place: string, change: (images: Attachment[]) => Attachment[]): void {
  attached.update((all) => ({ ...all, [place]: change(all[place] ?? []) }));
  keep(`draft.${place}`, { text: keptDraft(place).text });
}

export function clearDraft(place: string): void {
  changeImages(place, () => []);
  keep(`draft.${place}`, {});
}

export function copyDraft(from: string, to: string, text = keptDraft(from).text): void {
  attached.update((all) => ({ ...all, [to]: all[from] }));
  keep(`draft.${to}`, { text });
}

/** Hands a prompt back for editing. What was being written stays, after it. */
export function takeIntoDraft(place: string, { text, images }: { text: string; images: Attachment[] }): void {
  keep(`draft.${place}`, { text: [text, keptDraft(place).text].filter(Boolean).join("\n\n") });
  changeImages(place, (others) => [...images, ...others.filter(({ id }) => !images.some((image) => image.id === id))]);
  // After a closing dialog has given the focus back.
  setTimeout(() => document.querySelector<HTMLElement>(".chat-composer textarea")?.focus());
}

function readImage(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const address = reader.result as string;
      const data = address.slice(address.indexOf(",") + 1);
      resolve({ id: crypto.randomUUID(), type: file.type, size: file.size, data });
    };
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** Attaches all of the files to those that are `there`, or throws. */
export async function attachFiles(place: string, files: File[], there: Attachment[]): Promise<void> {
  const other = files.find(({ type }) => !IMAGE_TYPES.includes(type));
  if (other) throw new Error(`${other.name} is no PNG, JPEG, GIF or WebP image. Mention other files with @.`);
  const sizes = [...there, ...files].map(({ size }) => size);
  if (sizes.length > MOST_IMAGES || sizes.reduce((sum, size) => sum + size, 0) > MOST_MEGABYTES * 1e6)
    throw new Error(`A prompt takes at most ${MOST_IMAGES} images, of ${MOST_MEGABYTES} MB together.`);
  const read = await Promise.all(files.map(readImage));
  changeImages(place, (images) => [...images, ...read]);
}
