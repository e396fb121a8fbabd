rule_files: [../../deploy/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a good day, with a short stall and a short cool-off, raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="kaimu"}', values: 1x60}
      - {series: kaimu_store_up, values: 1x60}
      - {series: 'kaimu_queue_stalled{queue="extract"}', values: 0x57 1x2}
      - {series: 'kaimu_quota_cooling{endpoint="e", outgoing="default"}', values: 0x50 1x9}
      - {series: kaimu_ended_run_failed, values: 0x60}
      - {series: kaimu_ended_run_new_places, values: 40x60}
      - {series: kaimu_run_start_timestamp_seconds, values: 0x60}
      - {series: kaimu_set_aside_pages, values: 50x60}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 1h, exp_samples: []}

  - name: a bad day raises each alert
    interval: 1m
    input_series:
      - {series: 'up{job="kaimu"}', values: 0x180}
      - {series: kaimu_store_up, values: 0x180}
      - {series: kaimu_broker_up, values: 0x180}
      - {series: 'kaimu_queue_stalled{queue="extract"}', values: 1x180}
      - {series: 'kaimu_quota_cooling{endpoint="e", outgoing="default"}', values: 1x180}
      - {series: 'kaimu_ended_run_failed{instance="a"}', values: 1x180}
      - {series: 'kaimu_ended_run_new_places{instance="a"}', values: 0x180}
      - {series: 'kaimu_ended_run_failed{instance="b"}', values: 0x180}
      - {series: 'kaimu_ended_run_new_places{instance="b"}', values: 0x180}
      - {series: kaimu_run_start_timestamp_seconds, values: -86400x180}
      - {series: kaimu_run_failed_sources, values: 2x180}
      - {series: kaimu_run_paused, values: 1x180}
      - {series: kaimu_set_aside_pages, values: 0+1x180}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples: [{labels: "{}", value: 11}]
    alert_rule_test:
      - alertname: KaimuQueueStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, queue: extract}
            exp_annotations: {summary: The extract queue has work that is not moving. The console says why.}
