# Save as .gitlab-ci.yml, set the CI/CD variable LISTCHECK_DEB to the package's address, and add a nightly schedule.
.listcheck:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends ca-certificates curl make cc65
    - curl -fsSL -o /tmp/listcheck.deb "$LISTCHECK_DEB"
    - apt-get install -y --no-install-recommends /tmp/listcheck.deb
    - make
  artifacts:
    when: always
    paths: [report.html, corpus, fuzz-corpus]
    reports:
      junit: report.xml

check:
  extends: .listcheck
  script:
    - listcheck check tests/*.toml --junit report.xml --html report.html

fuzz:
  extends: .listcheck
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 90m
  cache:
    key: listcheck
    paths: [fuzz-corpus]
    when: always
  script:
    - listcheck fuzz tests/*.toml --time 1h --corpus fuzz-corpus --junit report.xml --html report.html
