import "./git-changes.css";
import type { ReactNode } from "react";
import type { ShownGitChange } from "../daemon/operations";

export function GitChanges({ changes }: { changes: ShownGitChange[] }): ReactNode {
  return changes.map(({ repository, lines }) => (
    <div key={repository} className="git-changes">
      <span className="clip" title={repository}>
        {repository} <span className="muted small">git</span>
      </span>
      <ul className="grow" aria-label={`Git in ${repository}`}>
        {lines.map(({ status, text }, index) => (
          <li key={index} className="row">
            <span className="muted small">{status}</span>
            <span className="clip" title={text}>
              {text}
            </span>
          </li>
        ))}
      </ul>
    </div>
  ));
}
