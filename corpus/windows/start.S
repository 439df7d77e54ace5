/* What the programs in bare/ need in order to be PE files. They still exit by Linux's system call. */

#define SYS_EXIT 60
#define PAGE_SIZE 4096
/* The home area, and a word to align the stack. */
#define CALL_FRAME 40

#define FUNCTION(name) .globl name; .def name; .scl 2; .type 32; .endef; name:

        .text

FUNCTION(_start)
        .seh_proc _start
        sub     $CALL_FRAME, %rsp
        .seh_stackalloc CALL_FRAME
        .seh_endprologue
        call    main
        mov     %eax, %edi
        mov     $SYS_EXIT, %eax
        syscall
        .seh_endproc

FUNCTION(exit_program)
        mov     %ecx, %edi
        mov     $SYS_EXIT, %eax
        syscall

#ifdef __MINGW64__
/* gcc's main() calls this to run constructors. Its stack probe comes from libgcc. */
FUNCTION(__main)
        ret
#else
/* Touches each page of the next rax bytes of stack. It changes only r10 and r11. */
FUNCTION(__chkstk)
        mov     %rsp, %r10
        mov     %rsp, %r11
        sub     %rax, %r11
1:      test    %al, (%r10)
        sub     $PAGE_SIZE, %r10
        cmp     %r11, %r10
        jae     1b
        ret

        .data
        .globl  _fltused
_fltused:
        .long   0
#endif
