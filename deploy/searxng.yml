use_default_settings: true
server:
  # It would allow four API requests an hour. Only the workers can reach this server, and they keep a quota.
  limiter: false
search:
  default_lang: zh-TW
  formats: [html, json]
