# Each file of scenarios is a CTest test, so that testsift can select among them. tests/run does not
# need this, but installs what the scenarios need.
set(TESTSIFT_PYTEST "${PROJECT_SOURCE_DIR}/build/venv/bin/pytest" CACHE FILEPATH
    "The pytest that CTest runs the scenarios with")

file(GLOB_RECURSE scenarios RELATIVE "${PROJECT_SOURCE_DIR}/tests/scenarios" CONFIGURE_DEPENDS
     tests/scenarios/test_*.py tests/scenarios/*/test_*.py)
list(REMOVE_DUPLICATES scenarios)
foreach(file IN LISTS scenarios)
  # Unless told to ignore them, pytest looks at the file's neighbours, which ties the test to them.
  add_test(NAME "${file}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${TESTSIFT_PYTEST}" --quiet --ignore-glob=* "tests/scenarios/${file}")
  # pytest exits with 5 where all of a file's tests are left to `tests/run --all-runners`.
  set_tests_properties("${file}" PROPERTIES
                       ENVIRONMENT "TESTSIFT=$<TARGET_FILE:testsift>" SKIP_RETURN_CODE 5)
endforeach()
