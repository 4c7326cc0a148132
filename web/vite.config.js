import { defaultClientConditions } from "vite";

export default {
  // The Markdown parser's browser build decodes entities through innerHTML, which the page's policy forbids.
  resolve: { conditions: ["worker", ...defaultClientConditions] },
  build: {
    // The policy allows no data: URLs either.
    assetsInlineLimit: 0,
    // The bundle is served from the binary, over loopback.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: "licences.txt" },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
};
