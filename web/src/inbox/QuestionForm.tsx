// The fields of an agent's question.
import type { ReactNode } from "react";
import type { QuestionField } from "../daemon/operations";
import { Field } from "../ui/Dialog";

const YES_OR_NO = [
  { id: "true", name: "Yes", description: "" },
  { id: "false", name: "No", description: "" },
];

function Options({ field }: { field: QuestionField }): ReactNode {
  const { id, type, title, description, required, defaults } = field;
  const several = type === "choices";
  return (
    <fieldset className="inbox-options">
      <legend className="lines">
        <strong>{title || id}</strong> {description}
      </legend>
      {(type === "boolean" ? YES_OR_NO : field.options).map((option) => (
        <label key={option.id} className="row">
          <input
            type={several ? "checkbox" : "radio"}
            name={id}
            value={option.id}
            required={required && !several}
            defaultChecked={defaults.includes(option.id)}
          />
          <span className="lines">
            {option.name} <span className="muted">{option.description}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

function Entry({ field: { id, type, title, description, required, defaults } }: { field: QuestionField }): ReactNode {
  return (
    <Field label={title || id} help={description}>
      <input
        type={type === "text" ? "text" : "number"}
        step={type === "number" ? "any" : undefined}
        name={id}
        required={required}
        defaultValue={defaults[0]}
        autoComplete="off"
      />
    </Field>
  );
}

interface QuestionFormProps {
  id: string;
  fields: QuestionField[];
  /** Each is FIELD=VALUE. */
  onAnswer: (values: string[]) => void;
}

export function QuestionForm({ id, fields, onAnswer }: QuestionFormProps): ReactNode {
  return (
    <form
      id={id}
      className="inbox-form stack"
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer([...new FormData(event.currentTarget)].map(([name, value]) => `${name}=${value as string}`));
      }}
    >
      {fields.map((field) => {
        const Control = field.type === "boolean" || field.type.startsWith("choice") ? Options : Entry;
        return <Control key={field.id} field={field} />;
      })}
    </form>
  );
}
