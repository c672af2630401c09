import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  build: {
    outDir: process.env.TROUPE_EDITOR_OUT ?? 'dist',
    emptyOutDir: true,
    license: { fileName: 'licenses.txt' },
    // The Content-Security-Policy allows nothing inline.
    assetsInlineLimit: 0,
    // The page comes from the same machine, and three.js is loaded apart from the rest.
    chunkSizeWarningLimit: 800,
    // The libraries' "use client" marks are for React on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
