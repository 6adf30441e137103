# Finds libraries that are used as headers alone. Those serve any target, so a cross build takes this
# computer's. It sees them through links, which keeps the rest of this computer's headers out.
function(sprat_use_headers target scope)
  foreach(header IN LISTS ARGN)
    string(REGEX REPLACE "/.*" "" top "${header}")
    find_path(SPRAT_HEADERS_${top} "${header}" PATHS /usr/include PATH_SUFFIXES eigen3
              NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    set(folder "${SPRAT_HEADERS_${top}}")
    if(CMAKE_CROSSCOMPILING)
      file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/headers")
      file(CREATE_LINK "${folder}/${top}" "${PROJECT_BINARY_DIR}/headers/${top}" SYMBOLIC)
      set(folder "${PROJECT_BINARY_DIR}/headers")
    endif()
    target_include_directories(${target} SYSTEM ${scope} "${folder}")
  endforeach()
endfunction()
