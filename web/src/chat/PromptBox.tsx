// The text area of a prompt, with its list of suggestions.
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { completed, type Suggestion, useSuggestions } from "./suggestions";
import type { Chat } from "./useChat";

interface PromptBoxProps {
  chat: Chat;
  inSession: boolean;
  text: string;
  placeholder: string;
  readOnly: boolean;
  onChange: (text: string) => void;
  onFiles: (pasted: File[]) => void;
  onEnter: (withCtrl: boolean) => void;
  onEscape: () => void;
  onUp?: () => void;
}

export function PromptBox(props: PromptBoxProps): ReactNode {
  const { chat, inSession, text, placeholder, readOnly, onChange, onFiles, onEnter, onEscape, onUp } = props;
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

  function take(choice: Suggestion): void {
    const head = before.slice(0, suggestions?.start) + completed(choice);
    wantedCursor.current = head.length;
    edit(head + text.slice(before.length), head.length);
  }

  function actionOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    const choice = choices[index];
    if (shiftKey) return undefined;
    // What is typed in full needs no second Enter.
    if (key === "Enter" && (!choice || choice.id === before.slice(suggestions?.start)))
      return () => onEnter(ctrlKey || metaKey);
    if (!choice) return { Escape: onEscape, ArrowUp: onUp }[key];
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
        placeholder={placeholder}
        value={text}
        readOnly={readOnly}
        onChange={({ target }) => edit(target.value, target.selectionStart)}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== cursor && setCursor(undefined)}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // A spreadsheet offers a picture of its cells beside their text.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          onFiles([...files]);
        }}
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
