import "./images.css";
import { X } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { useData } from "../daemon/queries";
import { IconButton } from "../ui/Button";
import { Modal } from "../ui/Dialog";
import type { Attachment } from "./draft";
import { SessionContext } from "./session";

function Thumbnail({ image, name }: { image: Attachment; name: string }): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const session = use(SessionContext)?.id;
  const stored = useData("chat.image", { id: image.id }, { session, enabled: !image.data, fixed: true }).data;
  const data = image.data ?? stored?.data;
  const picture = data && <img src={`data:${image.type};base64,${data}`} alt={name} />;
  const close = (): void => setEnlarged(false);
  return (
    <>
      <button type="button" className="chat-thumbnail" title={`Enlarge ${name}`} onClick={() => setEnlarged(true)}>
        {picture}
      </button>
      {enlarged && (
        <Modal className="dialog chat-enlarged" aria-label={name} onClose={close} onClick={close}>
          {picture}
        </Modal>
      )}
    </>
  );
}

export function Images({ images, onRemove }: { images?: Attachment[]; onRemove?: (id: string) => void }): ReactNode {
  if (!images?.length) return null;
  return (
    <ul className="chat-images row" aria-label="Images">
      {images.map((image, index) => (
        <li key={image.id}>
          <Thumbnail image={image} name={`Image ${index + 1}`} />
          {onRemove && <IconButton label={`Remove image ${index + 1}`} icon={X} onClick={() => onRemove(image.id)} />}
        </li>
      ))}
    </ul>
  );
}
