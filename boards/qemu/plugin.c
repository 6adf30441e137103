// A QEMU plugin, built for the host, that tallies how often each straight run of instructions
// executes under each account of board_meter. Timing those runs is left to the toolkit.
//
// Arguments: meter=ADDRESS of board_meter. It writes tallies.txt: the last address that ran, then
// "account begin end executions jumps" on each line, where `end` is inside the last instruction.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// The few entry points of QEMU's plugin interface that are used; distributions ship no header.
typedef struct Translation Translation;
typedef struct Instruction Instruction;
typedef void OnTranslate(uint64_t plugin, Translation* translation);
typedef void OnExecute(unsigned cpu, void* data);
typedef void OnAccess(unsigned cpu, uint32_t kind, uint64_t address, void* data);
typedef void OnExit(uint64_t plugin, void* data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, OnTranslate* callback);
void qemu_plugin_register_vcpu_tb_exec_cb(Translation* of, OnExecute* callback, int flags,
                                          void* data);
void qemu_plugin_register_vcpu_mem_cb(Instruction* of, OnAccess* callback, int flags, int accesses,
                                      void* data);
void qemu_plugin_register_atexit_cb(uint64_t plugin, OnExit* callback, void* data);
uint64_t qemu_plugin_tb_vaddr(const Translation* translation);
size_t qemu_plugin_tb_n_insns(const Translation* translation);
Instruction* qemu_plugin_tb_get_insn(const Translation* translation, size_t index);
uint64_t qemu_plugin_insn_vaddr(const Instruction* instruction);
size_t qemu_plugin_insn_size(const Instruction* instruction);
enum { kNoRegisters = 0, kAnyAccess = 3 };

#ifndef PLUGIN_INTERFACE
#define PLUGIN_INTERFACE 1
#endif
int qemu_plugin_version = PLUGIN_INTERFACE;

enum { kForgetAccounts = 1 << 18 };  // See board.h.

typedef struct Tally {
  uint64_t account;
  uint64_t executions;
  uint64_t jumps;  // Those after which the next instruction in memory did not follow.
  struct Tally* next;
} Tally;

typedef struct Run {
  uint64_t begin;
  uint64_t last;  // The address of its last instruction.
  // Near the end of a page, QEMU 7 adds a look at the next Thumb instruction to this one's size.
  uint64_t most_last_bytes;
  Tally* tallies;  // The one last used comes first.
  struct Run* next;
} Run;

static uint64_t meter_address;
static uint64_t account;
static Run* runs;
static const Run* previous;

static void* Allocate(size_t bytes) {
  void* memory = calloc(1, bytes);
  if (memory == NULL) abort();
  return memory;
}

static void BringTallyToFront(Run* run) {
  Tally** link = &run->tallies;
  while (*link != NULL && (*link)->account != account) link = &(*link)->next;
  Tally* tally = *link != NULL ? *link : Allocate(sizeof(Tally));
  *link = tally->next;
  tally->account = account;
  tally->next = run->tallies;
  run->tallies = tally;
}

static void Count(unsigned cpu, void* data) {
  (void)cpu;
  Run* run = data;
  if (previous != NULL) {
    const uint64_t advance = run->begin - previous->last;
    previous->tallies->jumps += advance == 0 || advance > previous->most_last_bytes;
  }
  if (run->tallies == NULL || run->tallies->account != account) BringTallyToFront(run);
  ++run->tallies->executions;
  previous = run;
}

static void SwitchAccount(unsigned cpu, uint32_t kind, uint64_t address, void* data) {
  (void)cpu, (void)kind, (void)data;
  account = address - meter_address - 4;
  if (account != kForgetAccounts) return;
  account = 0;
  for (const Run* run = runs; run != NULL; run = run->next) {
    for (Tally* tally = run->tallies; tally != NULL; tally = tally->next) {
      tally->executions = tally->jumps = 0;
    }
  }
}

static void Instrument(uint64_t plugin, Translation* translation) {
  (void)plugin;
  Run* run = Allocate(sizeof(Run));
  run->begin = qemu_plugin_tb_vaddr(translation);
  run->next = runs;
  runs = run;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(translation); ++i) {
    Instruction* instruction = qemu_plugin_tb_get_insn(translation, i);
    run->last = qemu_plugin_insn_vaddr(instruction);
    run->most_last_bytes = qemu_plugin_insn_size(instruction);
    // The load before the return, and no other: QEMU 7 leaves a callback on a branch in force.
    if (run->begin == meter_address && i + 2 == qemu_plugin_tb_n_insns(translation)) {
      qemu_plugin_register_vcpu_mem_cb(instruction, SwitchAccount, kNoRegisters, kAnyAccess, NULL);
    }
  }
  qemu_plugin_register_vcpu_tb_exec_cb(translation, Count, kNoRegisters, run);
}

static void Save(uint64_t plugin, void* data) {
  (void)plugin, (void)data;
  FILE* file = fopen("tallies.tmp", "w");
  if (file == NULL) return;
  fprintf(file, "%" PRIu64 "\n", previous != NULL ? previous->begin : 0);
  for (const Run* run = runs; run != NULL; run = run->next) {
    for (const Tally* tally = run->tallies; tally != NULL; tally = tally->next) {
      if (tally->account == 0 || tally->executions == 0) continue;
      fprintf(file, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", tally->account,
              run->begin, run->last + 1, tally->executions, tally->jumps);
    }
  }
  const int failed = ferror(file);
  if (fclose(file) == 0 && !failed) rename("tallies.tmp", "tallies.txt");
}

int qemu_plugin_install(uint64_t plugin, const void* emulator, int count, char** arguments) {
  (void)emulator;
  if (count != 1 || sscanf(arguments[0], "meter=%" SCNu64, &meter_address) != 1) return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, Instrument);
  qemu_plugin_register_atexit_cb(plugin, Save, NULL);
  return 0;
}
