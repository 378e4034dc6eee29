# Copy examples/ci/recipe and examples/ci/deepen to ci/ in your repository, and add a nightly
# pipeline schedule for the default branch. The runners must share a distributed cache.

default:
  image: $TEST_IMAGE # Yours, with bash, git, the tests' own tools, and testsift from its tarball.

variables:
  TESTSIFT_STORE: .testsift/store
  # Clear this once `testsift history accuracy` has earned your trust.
  SHADOW: --shadow

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

# Protected branches have caches of their own, which merge requests could not read.
.map-cache: &map-cache
  key: testsift-map
  paths: [.testsift/store/impact.db]
  unprotect: true

.history-cache: &history-cache
  key: testsift-history
  paths: [.testsift/store/history.db]
  unprotect: true

.merge-request:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

.map:
  resource_group: testsift-map
  cache: [*map-cache]

nightly map:
  extends: .map
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - ci/recipe map

updated map:
  extends: .map
  rules:
    - if: $CI_PIPELINE_SOURCE == "push"
  script:
    - ci/recipe map --update

# Hands one map to all the shards, since the cache may change while they wait for a runner.
plan:
  extends: .merge-request
  stage: build
  cache:
    - { <<: *map-cache, policy: pull }
    - { <<: *history-cache, policy: pull }
  script:
    - mkdir -p "$TESTSIFT_STORE"
    - ci/recipe plan "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" 300 >"$TESTSIFT_STORE/shards"
  artifacts:
    paths: [.testsift/store]
    expire_in: 1 week

test:
  extends: .merge-request
  stage: test
  parallel: 4
  script:
    - key=$(sed -n '1s/.*@/@/p' "$TESTSIFT_STORE/shards")
    - ci/recipe test "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL$key" ${SHADOW:+"$SHADOW"}
  after_script:
    - install -D .testsift/history.db ".testsift/histories/$CI_NODE_INDEX.db"
  artifacts:
    when: always
    paths: [.testsift/histories]
    expire_in: 1 week

collect:
  stage: .post
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  allow_failure: true
  resource_group: testsift-history
  dependencies: [test]
  cache:
    - { <<: *map-cache, policy: pull }
    - *history-cache
  script:
    - testsift history merge --map "$TESTSIFT_STORE/impact.db" .testsift/histories
    - testsift history accuracy --map "$TESTSIFT_STORE/impact.db"
    - testsift report --map "$TESTSIFT_STORE/impact.db" --output .testsift/report.html || true
  artifacts:
    paths: [.testsift/report.html]
    expire_in: 1 week
