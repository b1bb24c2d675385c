{% load static %}// Keeps one page, to log from with no connection, and the files that it needs. It keeps no health data.
"use strict";

importScripts("{% static 'cairn/push-worker.js' %}");

const OFFLINE = "{% url 'offline' %}";
const KEPT = [
  OFFLINE, "{% static 'cairn/vendor/pico.min.css' %}", "{% static 'cairn/theme.css' %}", "{% static 'cairn/layout.css' %}",
  "{% static 'cairn/my-day.css' %}", "{% static 'cairn/outbox.js' %}", "{% static 'cairn/logo.svg' %}",
];
const keep = async () => (await caches.open("offline")).addAll(KEPT);
let refreshed = false;

self.addEventListener("install", (event) => event.waitUntil(keep().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.mode === "navigate" ? OFFLINE : new URL(request.url).pathname;
  if (request.method !== "GET" || !KEPT.includes(path)) return;
  const kept = () => caches.match(path);
  // While Cairn is down, the proxy in front of it answers with a 502 or a 504.
  event.respondWith(fetch(request).then((response) => ([502, 504].includes(response.status) ? kept() : response), kept));
  // Once each time the worker wakes, so that the copies follow an upgrade.
  if (!refreshed) event.waitUntil(keep().catch(() => {}));
  refreshed = true;
});
