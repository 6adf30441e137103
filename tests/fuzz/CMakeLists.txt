# Each NAME_fuzzer.cc becomes NAME_driver, a short seeded pass that ctest runs, and in the `fuzz`
# preset also NAME_fuzzer, with libFuzzer.
option(SPRAT_LIBFUZZER "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

if(SPRAT_LIBFUZZER)
  # The emitter and the toolkit are slow to build under sanitizers, and no target needs them.
  set(compiler "${PROJECT_SOURCE_DIR}/compiler")
  file(GLOB graph CONFIGURE_DEPENDS "${compiler}/graph/*.cc")
  add_library(sprat_fuzz_graph STATIC ${graph} "${compiler}/error.cc" "${compiler}/registry.cc"
              "${compiler}/host_interpreter.cc" ../support/model_builder.cc ../support/random.cc
              ../support/random_network.cc)
  find_package(fmt REQUIRED)
  target_include_directories(sprat_fuzz_graph PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_features(sprat_fuzz_graph PUBLIC cxx_std_20)
  target_compile_options(sprat_fuzz_graph PUBLIC -O0 -Wno-missing-field-initializers)
  target_link_libraries(sprat_fuzz_graph PUBLIC sprat::runtime fmt::fmt)
  target_precompile_headers(sprat_fuzz_graph PRIVATE <algorithm> <functional> <map> <memory>
                            <optional> <set> <span> <string> <variant> <vector> <fmt/format.h>)

  file(GLOB_RECURSE planner CONFIGURE_DEPENDS "${compiler}/packing/*.cc" "${compiler}/passes/*.cc"
       "${compiler}/plan/*.cc")
  add_library(sprat_fuzz_planner STATIC ${planner} "${compiler}/declared_operators.cc"
              "${compiler}/emit/c_text.cc" "${compiler}/interpreter_options.cc")
  target_link_libraries(sprat_fuzz_planner PUBLIC sprat_fuzz_graph)
  target_compile_options(sprat_fuzz_planner PRIVATE -fsanitize=fuzzer-no-link)
  target_precompile_headers(sprat_fuzz_planner PRIVATE <algorithm> <functional> <map> <set>
                            <fmt/format.h> "${compiler}/graph/graph.h")
  # Of this file only RegionsOf is wanted; the linker drops the calls to the emitter.
  target_sources(sprat_fuzz_planner PRIVATE "${compiler}/compile.cc")
  set_source_files_properties("${compiler}/compile.cc" PROPERTIES
                              COMPILE_OPTIONS -ffunction-sections SKIP_PRECOMPILE_HEADERS ON)
  target_link_options(sprat_fuzz_planner INTERFACE -Wl,--gc-sections)
else()
  add_library(sprat_fuzz_graph ALIAS sprat_test_support)
  add_library(sprat_fuzz_planner ALIAS sprat_test_support)
endif()

add_library(sprat_fuzz STATIC choices.cc distort.cc trial.cc wild_control.cc
            wild_graph.cc wild_layers.cc wild_movement.cc wild_signal.cc)
target_link_libraries(sprat_fuzz PUBLIC sprat_fuzz_graph)
target_compile_options(sprat_fuzz PUBLIC -O0)
if(SPRAT_LIBFUZZER)
  target_precompile_headers(sprat_fuzz REUSE_FROM sprat_fuzz_graph)
endif()

add_library(sprat_fuzz_driver OBJECT driver.cc)
target_link_libraries(sprat_fuzz_driver PUBLIC sprat_fuzz)

add_executable(findings_test findings_test.cc)
target_link_libraries(findings_test PRIVATE sprat_fuzz GTest::gtest_main)
add_test(NAME fuzz_findings COMMAND findings_test)

add_custom_target(fuzzers)
function(sprat_add_fuzzer name runs)
  add_library(${name}_target OBJECT ${name}_fuzzer.cc)
  target_link_libraries(${name}_target PUBLIC sprat_fuzz ${ARGN})
  add_executable(${name}_driver)
  target_link_libraries(${name}_driver PRIVATE sprat_fuzz_driver ${name}_target)
  add_test(NAME fuzz_${name} COMMAND ${name}_driver --runs ${runs})
  add_dependencies(fuzzers ${name}_driver)
  if(SPRAT_LIBFUZZER)
    add_executable(${name}_fuzzer libfuzzer.cc)
    target_link_libraries(${name}_fuzzer PRIVATE -fsanitize=fuzzer ${name}_target)
    add_dependencies(fuzzers ${name}_fuzzer)
  endif()
endfunction()

sprat_add_fuzzer(load 1000)
sprat_add_fuzzer(graph 600)
sprat_add_fuzzer(decode 600)
sprat_add_fuzzer(compile 25 sprat_fuzz_planner)
