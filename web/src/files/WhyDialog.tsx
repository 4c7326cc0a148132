// Where a file or one of its lines came from.
import { GitCommitHorizontal, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Target } from "../daemon/connection";
import type { ShownTrace } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { type Step, stepOf, StepRow } from "../governance/Lineage";
import { paths } from "../paths";
import { Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { Loaded } from "../ui/Status";
import { Section, Time } from "../ui/View";

function Trace({ trace }: { trace: ShownTrace }): ReactNode {
  const { session, prompt, answer, task, decision, commits, time, lines_summary } = trace;
  const steps: Step[] = [
    { icon: MessageSquare, kind: "Chat", text: prompt ?? session, href: paths.session(session) },
    ...[task, decision].flatMap((link) => (link && "id" in link ? stepOf(link) : [])),
    ...commits.map(({ id, subject }) => ({ icon: GitCommitHorizontal, kind: "Commit", text: subject, note: id.slice(0, 7) })),
  ];
  return (
    <Section title={`Lines: ${lines_summary}`} actions={<Time value={time} />}>
      <div className="panel rows catalog-links">
        {steps.map((step, index) => (
          <StepRow key={index} {...step} />
        ))}
      </div>
      {answer && <Markdown text={answer} />}
    </Section>
  );
}

export function WhyDialog({ file, target, onClose }: { file: string; target: Target; onClose: () => void }): ReactNode {
  return (
    <Dialog wide title={`Where ${file} came from`} onClose={onClose}>
      <Loaded query={useData("why", { file }, { ...target, fixed: true })}>
        {({ commit, turns }) => (
          <>
            {commit && <p className="lines">{`${commit.id.slice(0, 7)} ${commit.subject} (${commit.author}, ${commit.date})`}</p>}
            {turns.map((trace) => (
              <Trace key={trace.turn} trace={trace} />
            ))}
            {turns.length === 0 && <p className="muted">Banyan knows of no session that wrote it.</p>}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
