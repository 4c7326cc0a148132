import "./Markdown.css";
import { Square, SquareCheck } from "lucide-react";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { highlight } from "./highlight";

function WebLink({ href, children }: { href?: string; children: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a className="link" href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <WebLink href={href}>{children}</WebLink>,
  // Loading an image would tell its server whatever an agent put in the address.
  img: ({ src, alt }) => <WebLink href={src}>{`[image: ${alt || src}]`}</WebLink>,
  input: ({ checked }) =>
    checked ? <SquareCheck role="img" aria-label="Done" /> : <Square role="img" aria-label="Not done" />,
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  code: ({ className = "", children }) => (
    <code>{typeof children === "string" ? highlight(children, className.replace("language-", "")) : children}</code>
  ),
};

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
  data?: object;
}

/** They are not hidden, since an agent reads them and a person must be able to. */
function muteComments(node: MarkdownNode): void {
  node.children?.forEach(muteComments);
  if (node.type !== "html" || !node.value?.startsWith("<!--")) return;
  const children = [{ type: "text", value: node.value.replace(/^<!--\s*|\s*-->$/g, "") }];
  Object.assign(node, { type: "emphasis", children, data: { hProperties: { className: "muted" } } });
}

const PLUGINS = [remarkGfm, () => muteComments];
const FRONT_MATTER = /^---\n([\w-]+:[^]*?)\n---\n/;

/** HTML in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text.replace(FRONT_MATTER, "~~~yaml\n$1\n~~~\n")}
      </ReactMarkdown>
    </div>
  );
});
