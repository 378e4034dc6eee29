# embed_files(TARGET FILE...) compiles text files into TARGET. For config/defaults.json,
#   #include "config/defaults.json.inc"
# expands to a string literal that holds the file.
function(embed_files target)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    file(READ "${source}" text)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/embedded/${name}.inc"
         CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  endforeach()
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/embedded")
endfunction()
