set(SPRAT_TARGET cortex-m55)
set(sprat_cpu_flags "-mcpu=cortex-m55 -mthumb -mfloat-abi=hard")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
