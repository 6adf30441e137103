include(GNUInstallDirs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(sprat ${sources})
target_compile_definitions(sprat PRIVATE SPRAT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimizing the argument parser takes long.
target_compile_options(sprat PRIVATE -O0)
target_link_libraries(sprat PRIVATE sprat_toolkit)
sprat_use_headers(sprat PRIVATE CLI/CLI.hpp)
install(TARGETS sprat)
sprat_unite_folders(sprat)
