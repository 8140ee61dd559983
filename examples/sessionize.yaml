# Cuts each visitor's clicks into sessions: a session ends after a pause longer than the gap.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: sessionize
spec:
  parameters:
    gap: 30 minutes
  volumes:
    - {name: clicks, claimName: clicks, readOnly: true}
    - {name: output, claimName: output}
  steps:
    - read: {path: clicks/clicks.jsonl}
    - window:
        by: [visitor]
        orderBy: [clicked_at]
        compute:
          - clicked_at - lag(clicked_at) OVER w AS pause
    # The rows are already grouped by visitor, so the next two steps do not shuffle again.
    - window:
        by: [visitor]
        orderBy: [clicked_at]
        compute:
          - count(*) FILTER (pause IS NULL OR pause > $gap::INTERVAL) OVER w AS session
    - aggregate:
        by: [visitor, session]
        compute:
          - min(clicked_at) AS started_at
          - date_diff('second', min(clicked_at), max(clicked_at)) AS seconds
          - count(*) AS clicks
          - arg_min(page, clicked_at) AS landing_page
    - write: {path: output/sessions, mode: overwrite}
    - sort: {by: [visitor, session]}
    - show: 10
