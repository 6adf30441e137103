file(GLOB sources CONFIGURE_DEPENDS sprat/compat/*.cc)
add_library(sprat_compat STATIC ${sources})
add_library(sprat::compat ALIAS sprat_compat)
target_include_directories(sprat_compat PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(sprat_compat PUBLIC sprat_runtime)
target_compile_options(sprat_compat PRIVATE ${SPRAT_RUNTIME_FLAGS} -ffunction-sections -fdata-sections
                       -fno-exceptions -fno-rtti)
# Without this, one Add method would link every operator.
target_link_options(sprat_compat INTERFACE
                    "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>")
if(NOT SPRAT_WITH_TEXT)
  target_compile_definitions(sprat_compat PRIVATE SPRAT_WITH_TEXT=0)
endif()
