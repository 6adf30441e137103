file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/boards/*" "${PROJECT_SOURCE_DIR}/compat/*"
     "${PROJECT_SOURCE_DIR}/runtime/sprat/*" "${PROJECT_SOURCE_DIR}/targets/*.json"
     "${PROJECT_SOURCE_DIR}/toolkit/assets/*")
list(FILTER embedded EXCLUDE REGEX "/backends/[^/]+/(host|tests)/")
list(APPEND embedded LICENSE)
list(JOIN embedded "\n" embedded_lines)
file(CONFIGURE OUTPUT embedded.txt CONTENT "${embedded_lines}\n")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(
  OUTPUT embedded_table.cc
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=embedded.txt
          -DOUTPUT=embedded_table.cc -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${embedded} "${CMAKE_CURRENT_BINARY_DIR}/embedded.txt"
          "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  COMMENT "Embedding device sources")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
file(GLOB packers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/sprat/backends/*/host/*.cpp")
list(APPEND sources ${packers})
add_library(sprat_compiler STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded_table.cc")
target_include_directories(sprat_compiler PUBLIC "${PROJECT_SOURCE_DIR}")
sprat_use_headers(sprat_compiler PUBLIC flatbuffers/flatbuffer_builder.h fmt/core.h nlohmann/json.hpp)
sprat_use_headers(sprat_compiler PRIVATE protozero/pbf_reader.hpp xxhash.h)
target_compile_features(sprat_compiler PUBLIC cxx_std_20)
target_compile_definitions(sprat_compiler PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0 XXH_INLINE_ALL)
# Designated initializers leave the other members at their defaults on purpose.
target_compile_options(sprat_compiler PUBLIC -Wno-missing-field-initializers)
# A fused multiply-add, on hosts that have one, would change what is generated.
target_compile_options(sprat_compiler PUBLIC -ffp-contract=off)
target_link_libraries(sprat_compiler PUBLIC sprat::runtime sprat_os)
if(CMAKE_CROSSCOMPILING)
  target_compile_definitions(sprat_compiler PUBLIC FMT_HEADER_ONLY)
else()
  # Its library spares each file a second of compiling.
  find_package(fmt REQUIRED)
  target_link_libraries(sprat_compiler PUBLIC fmt::fmt)
endif()
set_source_files_properties(identity.cc PROPERTIES
                            COMPILE_DEFINITIONS SPRAT_VERSION="${PROJECT_VERSION}")
sprat_unite_folders(sprat_compiler)
