# Not part of the default build: `cmake --build build --target fit_cost_tables`.
add_executable(fit_cost_tables EXCLUDE_FROM_ALL main.cc random_layers.cc)
target_link_libraries(fit_cost_tables PRIVATE sprat_test_support sprat_toolkit)
