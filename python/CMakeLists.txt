find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# For nanobind's own sources too. The time goes in the libraries, and optimizing these takes long.
add_compile_options(-Og -Wno-shadow)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cc)
nanobind_add_module(sprat_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_compile_definitions(sprat_python PRIVATE SPRAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sprat_python PRIVATE sprat_toolkit)
sprat_unite_folders(sprat_python)

set(package "${CMAKE_CURRENT_BINARY_DIR}/sprat")
set_target_properties(sprat_python PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY "${package}")

if(SKBUILD)
  install(TARGETS sprat_python LIBRARY DESTINATION sprat COMPONENT python)
  install(TARGETS sprat RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
else()
  # With these links, the tests import the package from the build folder.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/sprat" sprat/*.py)
  file(MAKE_DIRECTORY "${package}")
  foreach(module IN LISTS modules)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/sprat/${module}" "${package}/${module}" SYMBOLIC)
  endforeach()
endif()
