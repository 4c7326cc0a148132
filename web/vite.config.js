export default {
  build: {
    // The page's content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // It is served from the binary, over loopback.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
};
