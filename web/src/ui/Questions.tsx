// What an operation would ask on a terminal, as a dialog.
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Verbatim } from "./Message";
import { createStore } from "./store";
import { sentence } from "./words";

interface Question {
  title: string;
  details: string;
  /** The main button. */
  label: string;
  danger?: boolean;
  /** A second way on. */
  otherLabel?: string;
}

type Choice = "main" | "other" | "cancel";

const questions = createStore<(Question & { answer: (choice: Choice) => void })[]>([]);

function choose(question: Question): Promise<Choice> {
  return new Promise((resolve) => {
    const answer = (choice: Choice): void => {
      questions.update((all) => all.slice(1));
      resolve(choice);
    };
    questions.update((all) => [...all, { ...question, answer }]);
  });
}

/** For a click that would do what a typed command does without asking. */
export async function confirm(title: string, details: string, label: string): Promise<boolean> {
  return (await choose({ title, details, label, danger: true })) === "main";
}

/** Returns what a person would type. `printed` is what the operation said before it asked. */
export async function askPerson(prompt: string, printed: string[]): Promise<string> {
  if (prompt.startsWith("r retry")) {
    const question = { title: "The checkpoint failed", label: "Retry", otherLabel: "Disable checkpoints" };
    return { main: "r", other: "d", cancel: "n" }[
      await choose({ ...question, details: sentence(printed.join("\n").replace(/^error: /, "")) })
    ];
  }
  const details = [...printed, prompt.replace(/ (\[y\/n\]|y yes, .*) $/i, "")].join("\n");
  return (await choose({ title: "Confirm", details, label: "Yes" })) === "main" ? "y" : "n";
}

export function Questions(): ReactNode {
  const [question] = questions.useValue();
  if (!question) return null;
  const { title, details, label, danger, otherLabel, answer } = question;
  return (
    <Dialog
      key={details}
      title={title}
      onClose={() => answer("cancel")}
      buttons={otherLabel && <Button onClick={() => answer("other")}>{otherLabel}</Button>}
      submit={{ label, danger, run: () => answer("main") }}
    >
      <p className="lines">
        <Verbatim text={details} />
      </p>
    </Dialog>
  );
}
