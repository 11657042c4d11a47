:- include('../../../programs/eight_queens.pl').
