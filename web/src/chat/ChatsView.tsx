import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { paths, useAddressQuery } from "../paths";
import { Empty } from "../ui/Status";
import { View } from "../ui/View";
import { SessionRows } from "./SessionRows";

export function ChatsView(): ReactNode {
  const [, navigate] = useLocation();
  const search = useAddressQuery().get("q") ?? "";
  return (
    <View title="Chats">
      <div className="stack">
        <input
          type="search"
          autoFocus
          aria-label="Search chats"
          placeholder="Search titles, prompts and answers"
          maxLength={120}
          value={search}
          onChange={({ target }) => navigate(paths.chats(target.value), { replace: true })}
        />
        <SessionRows
          search={search}
          empty={<Empty icon={MessagesSquare} title={search ? "No chat has all of these words" : "No chats yet"} />}
        />
      </div>
    </View>
  );
}
