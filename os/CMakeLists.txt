# All that differs between operating systems. Each header has one source in each folder.
if(WIN32)
  file(GLOB sources CONFIGURE_DEPENDS windows/*.cc)
  add_library(sprat_os STATIC ${sources})
  set(do_in _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)  # Of std::codecvt: see utf8_paths.cc.
  target_compile_definitions(sprat_os PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN SPRAT_DO_IN="${do_in}")
  target_link_options(sprat_os INTERFACE -Wl,--wrap=${do_in},--undefined=__wrap_${do_in})
  enable_language(RC)
  # Programs get UTF-8 for all text, no need of a DLL, and as deep a stack as on other systems.
  target_sources(sprat_os INTERFACE
                 "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/windows/manifest.rc>")
  target_link_options(sprat_os INTERFACE -static -Wl,--stack,8388608)
else()
  find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem)
  file(GLOB sources CONFIGURE_DEPENDS posix/*.cc)
  add_library(sprat_os STATIC ${sources})
  target_link_libraries(sprat_os PRIVATE Boost::filesystem)
endif()
target_include_directories(sprat_os PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_features(sprat_os PUBLIC cxx_std_20)
sprat_unite_folders(sprat_os)
