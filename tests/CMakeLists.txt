find_package(GTest REQUIRED)

# One program for each folder, so that a change rebuilds and links little.
function(sprat_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE sprat_test_support ${ARGN} GTest::gmock_main)
  target_compile_options(${folder}_test PRIVATE -O0)
  add_test(NAME ${folder} COMMAND ${folder}_test)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(sprat_test_support STATIC ${support})
target_link_libraries(sprat_test_support PUBLIC sprat_compiler GTest::gtest)
target_compile_options(sprat_test_support PRIVATE -O0)

sprat_add_tests(runtime)
sprat_add_tests(compiler)
sprat_add_tests(toolkit sprat_toolkit)
add_subdirectory(../bench/cost_tables cost_tables)
sprat_add_tests(compat sprat_compat)
