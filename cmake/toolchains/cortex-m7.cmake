set(SPRAT_TARGET cortex-m7)
set(sprat_cpu_flags "-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
