add_library(sprat_formula_search STATIC formula_search.cc sparse_fit.cc)
target_link_libraries(sprat_formula_search PUBLIC sprat_toolkit)
sprat_use_headers(sprat_formula_search PRIVATE Eigen/Dense)

# Not part of the default build: `cmake --build build --target fit_cost_tables`.
add_executable(fit_cost_tables EXCLUDE_FROM_ALL main.cc random_layers.cc sampler.cc)
target_link_libraries(fit_cost_tables PRIVATE sprat_formula_search sprat_fuzz)
