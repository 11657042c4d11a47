import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

export default defineConfig({
  // The page must work under any path.
  base: "./",
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800 },
  plugins: [
    VitePWA({
      injectRegister: "script-defer",
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,svg}"],
        maximumFileSizeToCacheInBytes: 20_000_000,
        inlineWorkboxRuntime: true,
        clientsClaim: true,
        // `?open=` and its kin are the same page. A course's other pages beside it are not.
        ignoreURLParametersMatching: [/./],
        navigateFallback: null,
      },
    }),
  ],
});
