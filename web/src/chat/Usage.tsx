// What the agent reports of its context, tokens and cost.
import "./usage.css";
import type { ReactNode } from "react";
import type { ChatUsage, TokenUsage } from "../daemon/operations";
import { Popover } from "../ui/Menu";
import { abridged } from "../ui/words";

const NEARLY_FULL = 80;

function costText({ cost, currency }: TokenUsage): string {
  if (cost === null) return "";
  const amount = cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2);
  return currency === "USD" ? `$${amount}` : `${amount} ${currency}`;
}

/** Empty if nothing was reported. */
export function usageText(usage: TokenUsage): string {
  const tokens = usage.input_tokens + usage.output_tokens + usage.cached_tokens;
  return [tokens > 0 && `${abridged(tokens)} tokens`, costText(usage)].filter(Boolean).join(" · ");
}

function UsageRow({ label, usage }: { label: string; usage: TokenUsage }): ReactNode {
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{abridged(usage.input_tokens)}</td>
      <td>{abridged(usage.cached_tokens)}</td>
      <td>{abridged(usage.output_tokens)}</td>
      <td>{costText(usage) || "–"}</td>
    </tr>
  );
}

function Ring({ percent }: { percent: number }): ReactNode {
  return (
    <svg className="chat-ring" viewBox="0 0 16 16" data-tone={percent < NEARLY_FULL ? "accent" : "warning"} aria-hidden>
      <circle cx={8} cy={8} r={6} />
      <circle cx={8} cy={8} r={6} pathLength={100} strokeDasharray={`${percent} 100`} />
    </svg>
  );
}

export function Usage({ usage }: { usage: ChatUsage }): ReactNode {
  const { context_used: used, context_size: size } = usage;
  const percent = size > 0 ? Math.round((100 * used) / size) : undefined;
  const spent = costText(usage.session) || usageText(usage.session);
  if (percent === undefined && !spent) return null;
  const trigger = (
    <button type="button" className="button quiet" title="Context, tokens and cost">
      {percent !== undefined && <Ring percent={percent} />}
      {[percent !== undefined && `${percent}%`, spent].filter(Boolean).join(" · ")}
    </button>
  );
  return (
    <Popover label="Usage" trigger={trigger}>
      <div className="stack">
        {percent !== undefined && (
          <p>
            <strong>Context</strong> {abridged(used)} of {abridged(size)} tokens
          </p>
        )}
        <table className="chat-usage">
          <thead>
            <tr>
              {["Tokens", "Input", "Cached", "Output", "Cost"].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <UsageRow label="Last turn" usage={usage.turn} />
            <UsageRow label="This chat" usage={usage.session} />
            <UsageRow label="This direction" usage={usage.direction} />
          </tbody>
        </table>
        <p className="muted small">As the agent reports it, which may differ from your bill.</p>
      </div>
    </Popover>
  );
}
