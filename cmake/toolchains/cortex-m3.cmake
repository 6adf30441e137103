set(SPRAT_TARGET cortex-m3)
set(sprat_cpu_flags "-mcpu=cortex-m3 -mthumb -mfloat-abi=soft")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
