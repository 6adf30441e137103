set(SPRAT_TARGET cortex-m33)
set(sprat_cpu_flags "-mcpu=cortex-m33 -mthumb -mfloat-abi=hard -mfpu=fpv5-sp-d16")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
