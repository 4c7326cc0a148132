import "@fontsource-variable/inter/wght.css";
import "./ui/theme.css";
import "./ui/base.css";
import "./ui/ui.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { connect } from "./daemon/connection";
import { adoptAddress } from "./daemon/key";
import { followDaemon, queries } from "./daemon/queries";
import { App } from "./shell/App";
import { restoreTheme } from "./shell/theme";

adoptAddress();
// A new address from `banyan ui` differs only in its fragment, which loads no page.
addEventListener("hashchange", () => adoptAddress());
restoreTheme();
followDaemon();
connect();
createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
