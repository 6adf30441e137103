set(SPRAT_TARGET cortex-m4)
set(sprat_cpu_flags "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
