# The three ways to link the program's objects, and what `cmake --install` puts around them.
include(GNUInstallDirs)

# Loading these takes a sixth of the start-up, so they are linked in where archives exist.
foreach(library IN ITEMS md pugixml sqlite3 utf8proc xxhash z)
  find_library(${library}_archive "lib${library}.a")
  if(${library}_archive)
    list(APPEND archives "${${library}_archive}")
  endif()
endforeach()
set(linked_in -Wl,--as-needed,--whole-archive ${archives} -Wl,--no-whole-archive)

get_target_property(jobs testsift LINK_LIBRARIES)
target_link_options(testsift PRIVATE ${linked_in})

# relink(FORM OPTION...) makes the stripped program FORM/testsift, for the script packaging/FORM.
function(relink form)
  add_executable(testsift_${form} $<TARGET_OBJECTS:testsift>)
  target_link_libraries(testsift_${form} PRIVATE ${jobs})
  target_link_options(testsift_${form} PRIVATE -s ${ARGN})
  set_target_properties(testsift_${form} PROPERTIES OUTPUT_NAME testsift LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${form})
endfunction()

# Only with shared libraries does a .deb get the system's security updates.
relink(deb -Wl,-z,relro,-z,now)
relink(tarball ${linked_in})
# An RPATH, unlike a RUNPATH, is searched before the job's LD_LIBRARY_PATH.
target_link_options(testsift_tarball PRIVATE -Wl,--disable-new-dtags)
set_target_properties(testsift_tarball PROPERTIES
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib/testsift")

# Only on request, as `--component portable`: that program, and its libraries but for the C and C++
# runtimes. The system's own fit its glibc, where the builder's may not.
install(TARGETS testsift_tarball
        RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so"
        RUNTIME DESTINATION bin COMPONENT portable EXCLUDE_FROM_ALL
        LIBRARY DESTINATION lib/testsift COMPONENT portable EXCLUDE_FROM_ALL)

install(TARGETS testsift COMPONENT program)
if(TESTSIFT_COMPANION)
  install(TARGETS testsift-companion COMPONENT companion OPTIONAL)
endif()

function(install_generated what name folder)
  set(file "${PROJECT_BINARY_DIR}/generated/${what}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
  add_custom_command(TARGET testsift POST_BUILD BYPRODUCTS "${file}" VERBATIM
                     COMMAND testsift --generate ${what} > "${file}")
  install(FILES "${file}" RENAME ${name} DESTINATION "${folder}" COMPONENT manual)
endfunction()

install_generated(man testsift.1 "${CMAKE_INSTALL_MANDIR}/man1")
install_generated(bash testsift "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install_generated(zsh _testsift "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install_generated(fish testsift.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

# Laid out as in the source, since the pages link to each other and to these files.
set(manual "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${manual}" COMPONENT manual)
install(DIRECTORY docs DESTINATION "${manual}" COMPONENT manual)
install(FILES config/defaults.json config/schema.json DESTINATION "${manual}/config" COMPONENT manual)
install(DIRECTORY examples/ci DESTINATION "${manual}/examples" USE_SOURCE_PERMISSIONS COMPONENT manual)
foreach(licence IN LISTS grammar_licences)
  cmake_path(GET licence PARENT_PATH folder)
  cmake_path(GET folder FILENAME owner)
  install(FILES "${licence}" RENAME "${owner}" DESTINATION "${manual}/notices" COMPONENT manual)
endforeach()
