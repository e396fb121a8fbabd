# Prometheus alert rules for the console's /metrics, scraped as job `kaimu`. See docs/console.md.
groups:
  - name: kaimu
    rules:
      - alert: KaimuConsoleDown
        expr: up{job="kaimu"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The console cannot be scraped, so no other Kaimu alert can fire.
      - alert: KaimuStoreDown
        expr: kaimu_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The store does not answer.
      - alert: KaimuBrokerDown
        expr: kaimu_broker_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Redis does not answer, so workers get no work.
      - alert: KaimuQueueStalled
        expr: kaimu_queue_stalled == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.queue }} queue has work that is not moving. The console says why.
      - alert: KaimuRunFailed
        expr: kaimu_ended_run_failed == 1
        labels: {severity: critical}
        annotations:
          summary: The last run failed. The console says why.
      - alert: KaimuNoRecentRun
        # A day, and some slack for a daily run that starts late.
        expr: time() - kaimu_run_start_timestamp_seconds > 26 * 3600
        labels: {severity: critical}
        annotations:
          summary: No run has started for more than a day.
      - alert: KaimuNoYield
        expr: kaimu_ended_run_new_places == 0 and kaimu_ended_run_failed == 0
        labels: {severity: warning}
        annotations:
          summary: The last run found no new place. The console's funnel shows where it came to nothing.
      - alert: KaimuSearchBlocked
        expr: kaimu_quota_cooling == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.endpoint }} is refusing searches from outgoing address {{ $labels.outgoing }}."
      - alert: KaimuSourcesFailing
        expr: kaimu_run_failed_sources > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Sources that gave the latest run nothing: {{ $value }}."
      - alert: KaimuRunLeftPaused
        expr: kaimu_run_paused == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: A run has been paused for two hours.
      - alert: KaimuPagesSetAside
        expr: delta(kaimu_set_aside_pages[1h]) >= 10
        labels: {severity: warning}
        annotations:
          summary: Mining has given up on ten pages or more within an hour.
