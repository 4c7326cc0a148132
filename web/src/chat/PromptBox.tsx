// The text area of a prompt, with its list of suggestions.
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import type { Choice } from "../daemon/operations";
import { completed, useSuggestions } from "./suggestions";
import type { Chat } from "./useChat";

interface PromptBoxProps {
  chat: Chat;
  inSession: boolean;
  text: string;
  readOnly: boolean;
  onChange: (text: string) => void;
  onEnter: () => void;
  onEscape: () => void;
}

export function PromptBox({ chat, inSession, text, readOnly, onChange, onEnter, onEscape }: PromptBoxProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  // Nothing while the list is dismissed.
  const [cursor, setCursor] = useState<number>();
  const [highlighted, setHighlighted] = useState(0);
  const wantedCursor = useRef<number>(text.length);
  const before = text.slice(0, cursor ?? 0);
  const suggestions = useSuggestions(before, chat, inSession);
  const choices = suggestions?.choices ?? [];
  const index = Math.min(highlighted, choices.length - 1);

  useLayoutEffect(() => {
    if (wantedCursor.current >= 0) box.current?.setSelectionRange(wantedCursor.current, wantedCursor.current);
    wantedCursor.current = -1;
  });
  useEffect(
    () => void document.getElementById(`${listId}-${index}`)?.scrollIntoView({ block: "nearest" }),
    [listId, index],
  );

  function edit(changed: string, at: number): void {
    onChange(changed);
    setCursor(at);
    setHighlighted(0);
  }

  function take(choice: Choice): void {
    const head = before.slice(0, suggestions?.start) + completed(choice);
    wantedCursor.current = head.length;
    edit(head + text.slice(before.length), head.length);
  }

  function actionOf({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const choice = choices[index];
    if (shiftKey) return undefined;
    // What is typed in full needs no second Enter.
    if (key === "Enter" && (!choice || choice.id === before.slice(suggestions?.start))) return onEnter;
    if (!choice) return key === "Escape" ? onEscape : undefined;
    return {
      Enter: () => take(choice),
      Tab: () => take(choice),
      Escape: () => setCursor(undefined),
      ArrowDown: () => setHighlighted((index + 1) % choices.length),
      ArrowUp: () => setHighlighted((index + choices.length - 1) % choices.length),
    }[key];
  }

  return (
    <>
      {suggestions && (
        <div className="floating chat-suggestions" onMouseDown={(event) => event.preventDefault()}>
          <ul id={listId} className="chat-choices" role="listbox" aria-label="Suggestions" tabIndex={0}>
            {choices.map((choice, at) => (
              <li
                key={choice.id}
                id={`${listId}-${at}`}
                className="menu-item"
                role="option"
                aria-selected={at === index}
                data-selected={at === index}
                onMouseMove={() => setHighlighted(at)}
                onClick={() => take(choice)}
              >
                <span className="mono clip">{choice.id}</span>
                <span className="muted small clip grow">{choice.description}</span>
              </li>
            ))}
          </ul>
          {suggestions.leftOut > 0 && (
            <p className="muted small">
              {suggestions.leftOut.toLocaleString("en")} more. Keep typing to narrow them down.
            </p>
          )}
        </div>
      )}
      <textarea
        ref={box}
        autoFocus
        aria-label="Prompt"
        aria-autocomplete="list"
        aria-controls={suggestions && listId}
        aria-activedescendant={suggestions && `${listId}-${index}`}
        placeholder="Describe a change. @ mentions a file, / lists the commands."
        value={text}
        readOnly={readOnly}
        onChange={({ target }) => edit(target.value, target.selectionStart)}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== cursor && setCursor(undefined)}
        onBlur={() => setCursor(undefined)}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionOf(event);
          if (action) event.preventDefault();
          action?.();
        }}
      />
    </>
  );
}
